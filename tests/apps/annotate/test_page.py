"""The real server on loopback, through Chromium and through plain requests."""

import errno
import http.client
import json
import os
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest
from annotating import open_session
from chromium import texts, until
from court import ACTION, HEIGHT, PLAYER, WIDTH, person
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from whodunk.apps.annotate.server import open_server
from whodunk.errors import UserError
from whodunk.io.csvfile import read_csv, write_csv
from whodunk.io.sheets import read_sheets


@pytest.fixture
def server(court):
    opened = open_server(open_session(court), 0)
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
    assert texts(browser, "#title") == [f"{PLAYER}: three-point, made"]
    assert texts(browser, "#hint") == ["Click the shooter."]
    assert "actor" not in browser.find_element("tag name", "body").text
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
    shown = "document.getElementById('time').textContent"
    before = browser.execute_script(f"return {shown}")
    for key, test in ((Keys.LEFT, "!="), (Keys.RIGHT, "==")):
        keys(browser, key).perform()
        until(browser, f"{shown} {test} '{before}'")


def choose_clip(browser, name):
    browser.find_element("css selector", f"#queue [value='{name}']").click()


def choose(browser, field, text):
    Select(browser.find_element("id", field)).select_by_visible_text(text)


def listed(browser):
    return browser.execute_script(
        "return [...document.getElementById('queue').children].map(row => row.value)"
    )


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
    assert "no box" not in texts(browser, "#strip span")[5]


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
    choose_clip(browser, "a-001")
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
    drag(browser, (20, 50), (70, 150)).perform()
    until(browser, "document.getElementById('status').textContent == 'Saved'")
    keys(browser, Keys.SPACE).perform()
    until(browser, "location.hash != '#a-001'")
    np.testing.assert_allclose(court.truth("a")[0][0, 5], [20, 50, 70, 150], atol=1)


def test_typing_in_the_search_filters_and_changes_nothing(browser, server, court):
    visit(browser, server, "a-001")
    before = sheets(court)
    keys(browser, "/", "DONCIC dunk missed").perform()
    assert listed(browser) == ["a-002"]
    keys(browser, " Harden, R. x", Keys.ESCAPE).perform()
    assert texts(browser, "#count")[0].startswith("No shot matches")
    settle(browser)
    assert sheets(court) == before
    finish(browser, keys(browser, "h"))


def test_space_keeps_to_the_filters_and_their_order(browser, server, court):
    court.predict()
    path = court.results / "predictions.csv"
    write_csv(read_csv(path).assign(confidence=lambda rows: rows.score - 0.1), path)
    visit(browser, server, "a-001")
    choose(browser, "order", "Game order")
    choose(browser, "by-player", "Luka Dončić")
    assert listed(browser) == ["a-002"]
    choose(browser, "by-player", "All players")
    choose(browser, "by-confidence", "Under 70%")
    assert listed(browser) == ["a-002", "b-002"]
    choose(browser, "by-game", "b")
    keys(browser, Keys.SPACE).perform()
    until(browser, "location.hash == '#b-002'")
    finish(browser, keys(browser, Keys.SPACE), "The list has no further clip.")


def test_a_sitting_over_several_videos_reaches_the_next_run(browser, server, court):
    shutil.copy(court.folder / "b.mp4", court.folder / "c.mp4")
    with (court.folder / "videos.csv").open("a") as sheet:
        sheet.write("c.mp4,test,b,\n")
    visit(browser, server, "a-001")
    finish(browser, click(browser, 0))
    finish(browser, keys(browser, "m"))
    choose(browser, "action", "layup")
    until(browser, "document.getElementById('title').textContent.endsWith('layup, missed')")
    choose_clip(browser, "a-002")
    finish(browser, keys(browser, Keys.DELETE))
    choose_clip(browser, "b-002")
    finish(browser, keys(browser, Keys.DELETE))
    choose_clip(browser, "b-001")
    finish(browser, click(browser, 2))
    player = browser.find_element("id", "player")
    finish(browser, keys(browser).click(player).send_keys("=Rex, H.", Keys.ENTER))

    choose(browser, "video", "c.mp4")  # it has no clips
    keys(browser, *[Keys.RIGHT] * 20).perform()
    until(browser, "document.getElementById('time').textContent == '0:02.00'")
    assert "Add a shot at 0:02.00 of c.mp4" in question(browser, keys(browser, "a"))
    dunk = browser.find_element("xpath", "//dialog//button[.='dunk']")
    finish(browser, keys(browser).click(dunk))
    finish(browser, drag(browser, (20, 50), (70, 150)))
    finish(browser, keys(browser, Keys.DELETE))
    finish(browser, keys(browser, "u"), "Undone")
    assert not browser.get_log("browser")

    court.cut()
    events = read_csv(court.results / "events.csv").query("status == 'kept'").fillna(-1)
    assert events[["video", "time_s", "action", "player", "made"]].to_numpy().tolist() == [
        ["a.mp4", 1, "layup", PLAYER, 0],
        ["b.mp4", 1, ACTION, "=Rex, H.", -1],
        ["c.mp4", 2, "dunk", "", -1],
    ]
    np.testing.assert_allclose(court.truth("a")[0], person(0, court.times("a")), atol=0.1)
    boxes = court.truth("b")[0]
    np.testing.assert_allclose(boxes[0], person(2, court.times("b")[0]), atol=0.1)
    np.testing.assert_allclose(boxes[1, 5], [20, 50, 70, 150], atol=1)
    assert "mine" in (court.folder / "events.csv").read_text()


@pytest.mark.parametrize(
    ("name", "key", "cause"),
    [("boxes.csv", "h", "No space left"), ("events.csv", "m", "read-only")],
)
def test_a_sheet_that_cannot_be_written_loses_nothing(browser, server, court, name, key, cause):
    court.box(("a", 1, 0))
    visit(browser, server, "a-001")
    before, sheet = sheets(court), court.folder / name
    with pytest.MonkeyPatch.context() as patch:
        if cause == "read-only":
            sheet.chmod(0o444)
        else:
            patch.setattr(Path, "write_bytes", fill_the_disk)
        message = refusal(browser, keys(browser, key, Keys.SPACE))
    assert all(part in message for part in ("Not saved", name, cause))
    assert (sheets(court), browser.current_url[-6:]) == (before, "#a-001")
    sheet.chmod(0o644)
    finish(browser, keys(browser, key))
    finish(browser, keys(browser, "u"), "Undone")
    assert sheets(court) == before


def fill_the_disk(path, content):
    path.write_text(content[:10].decode())
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_stepping_stops_at_the_videos_ends_and_names_only_the_true_release(browser, server):
    visit(browser, server, "a-001")
    labels = [label.split("\n")[0] for label in texts(browser, "#strip span")]
    assert labels[4:7] == ["\u22120.10 s", "release", "+0.10 s"]
    finish(browser, keys(browser, ".", "r"))
    assert not any("release" in label for label in texts(browser, "#strip span"))
    finish(browser, keys(browser, *[Keys.LEFT] * 12), "This is the first frame of the video.")
    finish(
        browser,
        keys(browser, ".", "h"),
        "Only the clip\\'s own frames take a box. Choose one below.",
    )
    assert texts(browser, "#time") == ["0:00.05"]
    browser.find_element("id", "scrub").send_keys(Keys.END, Keys.ESCAPE)
    finish(browser, keys(browser, "."), "This is the last frame of the video.")
    assert texts(browser, "#time") == ["0:03.95"]
    keys(browser, ",", ",", ",", "p").perform()
    until(browser, "document.getElementById('time').textContent == '0:03.95'")


def test_a_missed_click_and_a_cleared_middle_frame_are_explained(browser, server, court):
    visit(browser, server, "a-001")
    missing = point_at(browser, keys(browser), 90, 20).click()
    finish(browser, missing, "No candidate is there. Drag to draw a box.")
    finish(browser, click(browser, 0))
    keys(browser, "x").perform()
    until(browser, "document.getElementById('status').textContent.startsWith('Saved as hidden')")
    assert np.isnan(court.truth("a")[0][0, 5]).all()
    finish(browser, click(browser, 0))
    np.testing.assert_allclose(court.truth("a")[0][0], person(0, court.times("a")[0]), atol=0.1)


@pytest.mark.parametrize(("width", "height"), [(1280, 640), (390, 700)])
def test_fifty_sheet_errors_leave_the_picture_in_sight(browser, server, court, width, height):
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    try:
        visit(browser, server, "a-001")
        (court.folder / "boxes.csv").write_text("video,time_s\n" + "a.mp4,soon\n" * 60)
        assert "row 51" in refusal(browser, keys(browser, "h"))
        stage = browser.find_element("id", "stage").rect
        assert 200 < stage["height"] < height - stage["y"]
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width
        browser.find_element("id", "dismiss").click()
        until(browser, "!document.querySelector('#status.failed')")
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_the_keys_work_after_a_clip_or_frame_is_chosen_with_the_mouse(browser, server, court):
    visit(browser, server, "a-001")
    choose_clip(browser, "a-002")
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
        {"player": "two\nlines"},
        {"made": 2},
        {"action": " "},
        {"marks": {0: "hidden"}, "version": "old"},
    ]:
        status, body = request(server, "/clips/a-001", change(server, **wanted))
        assert (status, list(json.loads(body))) == (400, ["error"])
    assert not (court.folder / "boxes.csv").exists()
