"""The real server on loopback, through Chromium and through plain requests."""

import http.client
import json
import threading

import numpy as np
import pytest
from chromium import texts, until
from court import ACTION, HEIGHT, PLAYER, WIDTH, person
from selenium.webdriver import ActionChains, Keys

from whodunk.annotate.desk import Desk
from whodunk.annotate.server import open_server
from whodunk.errors import UserError
from whodunk.sheets import read_sheets


@pytest.fixture
def server(court):
    opened = open_server(Desk(court.folder, court.results, wanted=1), 0)
    thread = threading.Thread(target=opened.serve_forever, args=[0.02])
    thread.start()
    yield opened
    opened.shutdown()
    thread.join()


def visit(browser, server, clip):
    browser.get(f"http://127.0.0.1:{server.port}/#{clip}")
    until(browser, f"document.getElementById('about').textContent.startsWith('{clip}')")


def point_at(browser, chain, x, y):
    stage = browser.find_element("id", "stage")
    scale = min(stage.size["width"] / WIDTH, stage.size["height"] / HEIGHT)
    return chain.move_to_element_with_offset(
        stage, (x - WIDTH / 2) * scale, (y - HEIGHT / 2) * scale
    )


def finish(browser, chain, status="Saved"):
    browser.execute_script("document.getElementById('status').textContent = ''")
    chain.perform()
    until(browser, f"document.getElementById('status').textContent == '{status}'")


def keys(browser, *pressed):
    return ActionChains(browser, duration=0).send_keys(*pressed)


def test_one_click_survives_a_reload_and_reaches_the_next_run(browser, server, court):
    visit(browser, server, "a-001")
    assert texts(browser, "#title") == [f"{PLAYER}: three-point"]
    assert ACTION in texts(browser, "#progress td")
    assert not texts(browser, "b, i")
    assert all("no box" in label for label in texts(browser, "#strip span"))

    finish(browser, point_at(browser, keys(browser), 243, 100).click())
    browser.refresh()
    until(browser, "document.getElementById('hint').textContent.includes('press Space')")
    assert not any("no box" in label for label in texts(browser, "#strip span"))
    assert texts(browser, "#progress td")[3:5] == ["three-point", "1/1"]
    np.testing.assert_allclose(court.truth("a")[0][0], person(2, court.times("a")[0]), atol=0.1)
    assert not browser.get_log("browser")


def test_the_keys(browser, server, court):
    court.predict()
    visit(browser, server, "a-001")
    keys(browser, Keys.ENTER).perform()
    until(browser, "location.hash == '#a-002'")
    keys(browser, "b").perform()
    until(browser, "location.hash == '#a-001'")

    finish(browser, point_at(browser, keys(browser, *[Keys.LEFT] * 4, "o"), 243, 100).click())
    finish(browser, point_at(browser, keys(browser, *[Keys.RIGHT] * 3, "f"), 43, 100).click())
    finish(browser, keys(browser, Keys.RIGHT, "h"))
    drawing = point_at(browser, keys(browser, Keys.RIGHT, "d"), 200, 20).click_and_hold()
    finish(browser, point_at(browser, drawing, 180, 50).release())
    finish(browser, keys(browser, Keys.RIGHT, "h"))
    finish(browser, keys(browser, "u"), "Undone")
    finish(browser, keys(browser, Keys.RIGHT, Keys.RIGHT, "r"))

    times_s = court.times("a")[0]
    expected = person(np.array([2, 2, *[1] * 7]), times_s)
    expected[[4, 5, 6]] = [person(0, times_s[4]), [np.nan] * 4, [180, 20, 200, 50]]
    np.testing.assert_allclose(court.truth("a")[0][0], expected, atol=1)
    assert read_sheets(court.folder).events.time_s.iloc[-1] == 1.45
    keys(browser, Keys.SPACE).perform()
    until(browser, "location.hash != '#a-001'")
    assert not browser.get_log("browser")


def request(server, path, change=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    own = {"Origin": f"http://127.0.0.1:{server.port}", "Content-Type": "application/json"}
    headers = {name: value for name, value in (own | headers).items() if value}
    connection.request("POST" if change else "GET", path, change and json.dumps(change), headers)
    with connection.getresponse() as reply:
        return reply.status, reply.read()


def change(server, **wanted):
    return {"version": json.loads(request(server, "/clips/a-001")[1])["version"], **wanted}


def test_it_listens_on_loopback_only(server):
    assert server.socket.getsockname()[0] == "127.0.0.1"
    with pytest.raises(UserError, match="not free"):
        open_server(None, server.port)


def test_it_gives_out_no_files(server, court):
    secret = court.folder.parent / "outside.txt"
    secret.write_text("secret")
    for start in ("/", "/static/", "/clips/"):
        for name in ("videos.csv", "../server.py", "..%2fserver.py", "../" * 20 + str(secret)):
            assert request(server, start + name)[0] in (400, 404)


def test_it_takes_no_writes_from_other_origins_or_hosts(server, court):
    hide, named = change(server, marks={4: "hidden"}), f"other.invalid:{server.port}"
    for headers in [
        *(
            {"Origin": origin}
            for origin in ("http://other.invalid", "http://127.0.0.1", "null", "")
        ),
        {"Host": named, "Origin": f"http://{named}"},
        {"Content-Type": "text/plain"},
    ]:
        assert request(server, "/clips/a-001", hide, **headers)[0] in (400, 403, 415)
    assert request(server, "/clips", Host=named)[0] == 400
    assert not (court.folder / "boxes.csv").exists()
    assert request(server, "/clips/a-001", hide)[0] == 200
    assert request(server, "/undo", hide, Origin="http://other.invalid")[0] == 403
    assert (court.folder / "boxes.csv").exists()


def test_bad_changes_are_explained(server, court):
    for wanted in [
        *({"marks": {0: mark}} for mark in ([1, 2, 3], [5, 5, 1, 1], [0, 0, 9, float("nan")], "x")),
        {"marks": {9: "hidden"}},
        {"release_s": 99},
        {"marks": {0: "hidden"}, "version": "old"},
    ]:
        status, body = request(server, "/clips/a-001", change(server, **wanted))
        assert (status, list(json.loads(body))) == (400, ["error"])
    assert not (court.folder / "boxes.csv").exists()
