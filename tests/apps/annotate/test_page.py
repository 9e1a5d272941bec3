"""The real server on loopback, through Chromium and through plain requests."""

import http.client
import json
import threading

import numpy as np
import pytest
from chromium import texts, until
from court import ACTION, HEIGHT, PLAYER, WIDTH, person
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from whodunk.apps.annotate.server import open_server
from whodunk.apps.annotate.session import Session
from whodunk.errors import UserError
from whodunk.io.sheets import read_sheets


@pytest.fixture
def server(court):
    opened = open_server(Session(court.folder, court.results, wanted=1), 0)
    thread = threading.Thread(target=opened.serve_forever, args=[0.02])
    thread.start()
    yield opened
    opened.shutdown()
    thread.join()


def visit(browser, server, clip):
    browser.get("about:blank")
    browser.get_log("browser")  # forget the refusals of earlier tests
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


def click(browser, number, *pressed):
    """Press some keys, and click one of the three people."""
    return point_at(browser, keys(browser, *pressed), 43 + 100 * number, 100).click()


def drag(browser, start, end, *pressed):
    chain = point_at(browser, keys(browser, *pressed), *start).click_and_hold()
    return point_at(browser, chain, *end).release()


def slip(browser, x, y, *pressed):
    """Press on the first person, and move by pixels of the screen."""
    chain = point_at(browser, keys(browser, *pressed), 43, 100).click_and_hold()
    return chain.move_by_offset(x, y).release()


def shifted(browser, key):
    return keys(browser).key_down(Keys.SHIFT).send_keys(key).key_up(Keys.SHIFT)


def question(browser, chain):
    chain.perform()
    until(browser, "document.getElementById('question').open")
    return texts(browser, "#question p")[0]


def refusal(browser, chain):
    chain.perform()
    return until(browser, "document.querySelector('#status.failed')?.textContent")


def settle(browser):
    """Wait until the keys so far have had their turn, by stepping to a frame and back."""
    shown = "document.querySelector('#strip .current span').textContent"
    before = browser.execute_script(f"return {shown}")
    for key, test in ((Keys.LEFT, "!="), (Keys.RIGHT, "==")):
        keys(browser, key).perform()
        until(browser, f"{shown} {test} '{before}'")


def sheets(court):
    return {path.name: path.read_bytes() for path in court.folder.glob("*.csv")}


def test_clicks_replace_one_another_without_a_question(browser, server, court):
    visit(browser, server, "a-001")
    finish(browser, click(browser, 2))
    finish(browser, click(browser, 0))
    finish(browser, click(browser, 1, Keys.RIGHT, "o"))
    finish(browser, click(browser, 2, Keys.RIGHT, "o"))
    expected = person(np.array([0, 0, 0, 0, 0, 0, 1, 2, 2]), court.times("a")[0])
    np.testing.assert_allclose(court.truth("a")[0][0], expected, atol=0.1)


@pytest.mark.parametrize(
    "work",
    [
        lambda browser: drag(browser, (20, 50), (70, 150), Keys.RIGHT),
        lambda browser: keys(browser, Keys.RIGHT, "h"),
        lambda browser: click(browser, 1, Keys.RIGHT, "f"),
    ],
    ids=["drawn", "hidden", "fixed"],
)
def test_hand_made_work_goes_only_when_the_user_agrees(browser, server, court, work):
    visit(browser, server, "a-001")
    finish(browser, click(browser, 0))
    finish(browser, work(browser))
    before = sheets(court)
    visit(browser, server, "a-001")
    finish(browser, click(browser, 0), "Nothing changed")
    for chain, answer in [
        (lambda: click(browser, 2), Keys.SPACE),
        (lambda: click(browser, 2, "o"), Keys.ENTER),
        (lambda: shifted(browser, "x"), Keys.ESCAPE),
    ]:
        assert "by hand" in question(browser, chain())
        finish(browser, keys(browser, "h", "x", answer), "Nothing changed")
    assert sheets(court) == before
    assert browser.current_url.endswith("#a-001")

    question(browser, click(browser, 2))
    finish(browser, keys(browser, Keys.TAB, Keys.ENTER))
    np.testing.assert_allclose(court.truth("a")[0][0], person(2, court.times("a")[0]), atol=0.1)
    finish(browser, keys(browser, "h"))


def test_after_a_new_cut_a_click_fills_only_the_empty_frame(browser, server, court):
    sheet = court.folder / "boxes.csv"
    drawn = ["video,time_s,x1,y1,x2,y2"]
    drawn += [f"a.mp4,{time_s:.2f},15,50,75,150" for time_s in court.times("a")[0]]
    sheet.write_text("\n".join(drawn))
    visit(browser, server, "a-001")
    finish(browser, keys(browser, ".", "r"))
    court.cut()
    visit(browser, server, "a-001")
    assert sum("no box" in label for label in texts(browser, "#strip span")) == 1
    finish(browser, click(browser, 0, *[Keys.RIGHT] * 3))
    assert sheet.read_text().splitlines()[:-1] == drawn
    assert court.truth("a")[1][0].all()


def test_clearing_a_row_with_the_users_own_cells_asks_first(browser, server, court):
    sheet = court.folder / "boxes.csv"
    sheet.write_text("video,time_s,x1,y1,x2,y2,note\na.mp4,1,15,50,75,150,mine\n")
    visit(browser, server, "a-001")
    assert "your own columns" in question(browser, keys(browser, "x"))
    finish(browser, keys(browser, Keys.ESCAPE), "Nothing changed")
    assert "mine" in sheet.read_text()


def test_a_click_does_not_replace_boxes_that_the_page_has_not_shown(browser, server, court):
    visit(browser, server, "a-001")
    (court.folder / "boxes.csv").write_text("video,time_s,x1,y1,x2,y2\na.mp4,1,15,50,75,150\n")
    before = sheets(court)
    assert "changed elsewhere" in refusal(browser, click(browser, 2))
    assert sheets(court) == before
    assert texts(browser, "#strip span")[5] == "release"


def test_a_slip_is_a_click_and_a_sliver_is_no_box(browser, server, court):
    visit(browser, server, "a-001")
    finish(browser, slip(browser, 6, 4))
    finish(browser, slip(browser, 13, 13), "Nothing changed")
    for chain in (lambda: slip(browser, 40, 7), lambda: slip(browser, 6, 4, "d")):
        assert "too small" in refusal(browser, chain())
        keys(browser, Keys.ESCAPE).perform()
        until(browser, "!document.querySelector('#status.failed')")
    np.testing.assert_allclose(court.truth("a")[0][0], person(0, court.times("a")[0]), atol=0.1)


def test_redo_is_not_taken_for_undo(browser, server, court):
    visit(browser, server, "a-001")
    finish(browser, click(browser, 0))
    keys(browser).key_down(Keys.CONTROL).perform()
    shifted(browser, "z").key_up(Keys.CONTROL).perform()
    settle(browser)
    assert (court.folder / "boxes.csv").exists()
    undo = keys(browser).key_down(Keys.CONTROL).send_keys("z").key_up(Keys.CONTROL)
    finish(browser, undo, "Undone")
    assert not (court.folder / "boxes.csv").exists()


def test_a_refused_save_stays_in_sight_until_it_is_dismissed(browser, server, court):
    visit(browser, server, "b-002")
    message = refusal(browser, keys(browser, *[Keys.LEFT] * 3, "h", Keys.SPACE, "h"))
    assert message.startswith("Not saved in frame 3: The next run would not")
    keys(browser, Keys.SPACE, Keys.ENTER, "b", "u").perform()
    Select(browser.find_element("id", "queue")).select_by_value("a-001")
    keys(browser, *[Keys.RIGHT] * 3, "h").perform()
    until(browser, "document.querySelectorAll('#strip span')[5].textContent.includes('hidden')")
    settle(browser)
    assert texts(browser, "#status.failed") == [message]
    assert browser.current_url.endswith("#b-002")
    assert read_sheets(court.folder).boxes.time_s.tolist() == [1.3]
    leaving = "return !dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert browser.execute_script(leaving)

    keys(browser, Keys.ESCAPE, Keys.SPACE).perform()
    until(browser, "location.hash != '#b-002'")
    assert not texts(browser, "#status.failed")


def test_a_refusal_goes_once_the_change_is_saved(browser, server, court):
    visit(browser, server, "a-001")
    refusal(browser, slip(browser, 40, 2))
    finish(browser, drag(browser, (20, 50), (70, 150)))
    keys(browser, Keys.SPACE).perform()
    until(browser, "location.hash != '#a-001'")
    np.testing.assert_allclose(court.truth("a")[0][0, 5], [20, 50, 70, 150], atol=1)


@pytest.mark.parametrize("typed", ["Harden, R.", "b-0hrx"])
@pytest.mark.parametrize("by_mouse", [False, True])
def test_typing_in_the_clip_list_changes_nothing(browser, server, court, typed, by_mouse):
    visit(browser, server, "a-001")
    before = sheets(court)
    queue = browser.find_element("id", "queue")
    (keys(browser).click(queue) if by_mouse else keys(browser, Keys.TAB)).send_keys(typed).perform()
    until(browser, "document.getElementById('hint').textContent.includes('list of clips')")
    keys(browser, Keys.ESCAPE, Keys.ESCAPE).perform()
    settle(browser)
    assert sheets(court) == before
    finish(browser, keys(browser, "h"))


def test_the_keys_work_after_a_clip_or_frame_is_chosen_with_the_mouse(browser, server, court):
    visit(browser, server, "a-001")
    Select(browser.find_element("id", "queue")).select_by_value("a-002")
    until(browser, "location.hash == '#a-002'")
    browser.find_elements("css selector", "#strip button")[2].click()
    finish(browser, keys(browser, "h"))
    assert np.argwhere(court.truth("a")[1]).tolist() == [[1, 2]]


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
        {"marks": {0: [5, 5, 11, 9]}},
        {"marks": {9: "hidden"}},
        {"marks": {0: "hidden"}, "release_s": 1.1},
        {"release_s": 99},
        {"marks": {0: "hidden"}, "version": "old"},
    ]:
        status, body = request(server, "/clips/a-001", change(server, **wanted))
        assert (status, list(json.loads(body))) == (400, ["error"])
    assert not (court.folder / "boxes.csv").exists()
