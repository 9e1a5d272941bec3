"""The report, opened from its file in Chromium."""

import io
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from chromium import texts, until
from court import ACTION, FPS, PLAYER, WIDTH, person, picture
from PIL import Image
from reported import applied, report, studied, tube_table
from selenium.webdriver.support.select import Select

from whodunk.apps.report import gallery, studies
from whodunk.apps.report.headline import headline
from whodunk.apps.report.page import Results
from whodunk.core.boxes import CORNERS
from whodunk.io.csvfile import read_csv, write_csv
from whodunk.io.video.write import write_video

CLIPS = ["clip-a-001", "clip-a-002", "clip-b-001", "clip-b-002"]
RED, GREEN, BLUE = range(3)  # the shirts of persons 0, 1 and 2
A4_PX = 703  # between the page's margins


@pytest.fixture
def page(browser):
    browser.get("about:blank")
    browser.get_log("browser")
    yield browser
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})


@pytest.fixture
def study(court):
    """The model has a-001 right, chooses wrongly in a-002, and has no candidate for b-001."""
    court.box(("a", 0, 1), ("a", 1, 2), ("b", 0, 0.5))
    tube_table().save(court.results / "tubes_table4.json")
    results = studied(court)
    return replace(results, scores=[*results.scores, court.results / "tubes_table4.json"])


def find(page, selector):
    return page.find_element("css selector", selector)


def click(page, selector):
    page.execute_script("arguments[0].scrollIntoView({block: 'center'})", find(page, selector))
    find(page, selector).click()


def shown(page, selector, what="e.id"):
    found = "[...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
    return page.execute_script(f"return {found}.map(e => {what})", selector)


def choose(page, section, name, value):
    Select(find(page, f"#{section} [name={name}]")).select_by_visible_text(value)


def resize(page, width):
    metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)


def boxed_shirt(page, view):
    """The colour on the screen in the middle of the one box that a view shows."""
    if page.find_elements("css selector", "video"):  # its boxes are drawn anew after each seek
        until(page, "!document.querySelector('video').seeking")
        page.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        )
    (box,) = (r for r in page.find_elements("css selector", f"{view} rect") if r.is_displayed())
    page.execute_script("arguments[0].scrollIntoView({block: 'center'})", box)
    page.execute_script("return arguments[0].decode()", find(page, f"{view} img"))
    pixels = np.array(Image.open(io.BytesIO(box.screenshot_as_png)).convert("RGB"))
    return np.median(pixels, (0, 1)).argmax()


def test_a_study_opens_with_its_answer_and_keeps_the_papers_apart(page, study, tmp_path):
    page.get(report(tmp_path, study).as_uri())
    assert texts(page, "h1") == [f"whodunk on {PLAYER}"]
    assert " ".join(texts(page, "#answer p")) == headline(tmp_path)
    assert [text[:19] for text in texts(page, "#answer p")] == [
        "The best model (pur",
        "The best tube model",
    ]
    assert shown(page, "section") == ["grounding", "tubes", "players", "clips", "plays", "run"]
    assert texts(page, "#ranking td")[:2] == ["The detector's ceiling", "100%"]
    assert len(shown(page, "#curves img")) == 2
    assert texts(page, "#table2 td")[:2] == ["dunk", "1.000"]
    assert "n/a" not in texts(page, "#table2 td")
    assert "0.500" in texts(page, "#baselines .best")
    assert "0.822" in texts(page, "#grounding .published td")
    assert "0.822" not in shown(page, "td", "e.textContent.trim()")
    assert texts(page, "#tubes_table4 .published td")[:2] == ["published: PMIL", "80.0"]
    assert texts(page, ".mark") == ["right", "wrong choice", "detector's miss", "unsure"]
    assert "right in 0 of 1 test clip with boxes" in texts(page, "#faults")[0]
    assert len(shown(page, "#clip-a-002 .wide rect")) == 2
    click(page, "#compare input")
    assert boxed_shirt(page, "#clip-a-002 .wide") == BLUE
    assert {"4321", "torch"} <= set(texts(page, "#run td"))
    assert texts(page, "h3")[2].startswith(ACTION) and not texts(page, "b, i")
    assert not page.get_log("browser")
    assert not page.execute_script("return performance.getEntriesByType('resource')")


def test_without_boxes_one_sentence_stands_for_the_tables(page, court):
    page.get(report(court.results, studied(court, unboxed=["train", "test"])).as_uri())
    assert "whodunk annotate" in texts(page, "#unmeasured")[0]
    assert shown(page, "section")[:2] == ["players", "clips"]
    assert not texts(page, "#grounding table, #curves, .published")


def test_a_few_corrections_do_not_make_a_study(page, court):
    court.box(("b", 0, 2))
    page.get(report(court.results, studied(court)).as_uri())
    assert shown(page, "section") == ["players", "clips", "plays", "grounding", "run"]
    assert texts(page, ".headline")[0].startswith("The report shows 4 shots")
    assert "too low" in texts(page, "#grounding .notice")[0]


def test_an_analyst_sees_her_players_and_her_corrections(page, court):
    court.box(("a", 1, 2))
    boxes = court.folder / "boxes.csv"
    boxes.write_text("".join(boxes.read_text().splitlines(keepends=True)[:4]))  # before the release
    page.get(report(court.results, applied(court)).as_uri())
    assert shown(page, "section") == ["players", "clips", "plays", "run"]
    assert not texts(page, "#unmeasured, #faults")
    assert texts(page, "#players td")[:7] == ["Luka Dončić", "LAL", "2", "1", "1", "0", "1/2"]
    assert texts(page, ".mark") == ["corrected", "unsure"]
    assert boxed_shirt(page, "#clip-a-001 .close") == GREEN
    assert {boxed_shirt(page, f"#clip-a-002 .{view}") for view in ("wide", "close")} == {BLUE}
    assert shown(page, "#clip-a-001 .close rect", "e.getBoundingClientRect().height")[0] > 100

    click(page, "#players a")
    assert shown(page, "article") == ["clip-a-002"]
    click(page, "#clip-a-002 .views")
    until(page, "document.querySelector('video')?.currentTime > 0")
    assert shown(page, "article:target .wide", "e.clientWidth")[0] > 800
    for bar, frame in [(3, 1), (9, None)]:  # the model's box does not return where hers ends
        click(page, f".controls :nth-child({bar})")
        until(page, f"document.querySelector('.controls :nth-child({bar})').matches('.shown')")
        lefts = shown(page, "article:target .wide rect", "e.x.baseVal.value")
        expected = [person(2, court.times("a")[1, frame])[0]] if frame else []
        assert lefts == pytest.approx(expected, abs=1)
    click(page, "#clip-a-002 [href='#at-a-002']")
    until(page, "!document.querySelector('video, .controls')")
    assert not page.get_log("browser")


def test_the_close_up_of_a_video_with_wide_pixels_follows_the_box(page, court):
    results, frames = applied(court), map(picture, 0.4 + np.arange(FPS) / FPS)
    write_video(court.results / "clips/a/a-001.mp4", frames, FPS, pixel_shape=Fraction(2))
    page.get(report(court.results, results).as_uri() + "#clip-a-001")
    until(page, "document.querySelector('video')?.currentTime > 0")
    click(page, ".controls :nth-child(2)")
    until(page, "document.querySelector('.controls :nth-child(2)').matches('.shown')")
    assert boxed_shirt(page, "article:target .close") == GREEN


def test_a_doubtful_moment_and_a_clip_with_nobody_are_marked(page, court):
    results = applied(court)
    events, rows = read_csv(results.events), read_csv(results.predictions)
    write_csv(events.assign(confidence=np.where(events["clip"] == "a-001", 0.4, 1)), results.events)
    rows.loc[rows["clip"] == "b-001", [*CORNERS, "confidence"]] = np.nan
    write_csv(rows, results.predictions)
    page.get(report(court.results, results).as_uri() + "#clip-b-001")
    assert shown(page, "article", "e.dataset.mark") == ["unsure", "", "no box", "unsure"]
    until(page, "document.querySelector('video')?.currentTime > 0")
    assert not shown(page, "#clip-b-001 rect") and not page.get_log("browser")


def test_a_play_is_found_and_leads_to_its_clip_and_back(page, court):
    results = applied(court)
    page.get(report(court.results, results).as_uri())
    assert texts(page, "#reasons td") == ["it has no time", "1"]
    choose(page, "clips", "game", "b")
    find(page, "#plays [name=search]").send_keys("DONCIC dunk")
    assert shown(page, "#play-rows .items tr") == ["play-a-002", ""]
    choose(page, "plays", "status", "kept")
    click(page, "#play-a-002 a")
    until(page, "document.querySelector('#clip-a-002 .controls')")
    assert shown(page, "article") == CLIPS
    page.back()
    until(page, "document.querySelector('#clip-a-002').hidden")

    page.get("about:blank")
    page.back()
    assert shown(page, "#clips [name=game], #plays [name=status]", "e.value") == ["b", "kept"]
    assert shown(page, "article, #play-rows .items tr") == [*CLIPS[2:], "play-a-002"]
    click(page, "#clip-b-002 .links a")
    until(page, "document.querySelector('#play-b-002:target')?.checkVisibility()")


def test_a_link_reaches_past_the_first_plays_and_all_of_them_print(page, court):
    results = applied(court)
    events = read_csv(results.events)
    write_csv(pd.concat([events[events.status == "dropped"]] * 60 + [events]), results.events)
    page.get(report(court.results, results).as_uri())
    assert len(shown(page, "#play-rows .items tr")) == 25
    page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    assert len(shown(page, "#play-rows .items tr")) == 65
    page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})
    click(page, "#clip-b-002 .links a")
    until(page, "document.querySelector('#play-b-002:target')?.checkVisibility()")


def test_sent_alone_it_steps_through_close_ups_and_says_that_the_video_is_absent(page, court):
    page.get(report(court.folder, applied(court)).as_uri() + "#clip-a-001")
    assert "video is not beside" in until(page, "document.querySelector('.status').textContent")
    assert not shown(page, "article:target .video")
    click(page, ".bar")
    lefts = shown(page, "article:target .close rect", "e.x.baseVal.value")
    assert lefts == pytest.approx([person(1, court.times("a")[0, 0])[0]], abs=1)
    assert boxed_shirt(page, "article:target .close") == GREEN


@pytest.mark.parametrize("is_alone", [False, True])
def test_past_its_limits_it_says_which_pictures_it_lacks(page, court, monkeypatch, is_alone):
    monkeypatch.setattr(gallery, "MAX_PICTURED", 3)
    monkeypatch.setattr(gallery, "MAX_CLOSE_UPS", 20)
    monkeypatch.setattr(studies, "MAX_CLOCK_PLOTS", 1)
    plots = [court.folder / f"clock/{game}.png" for game in "ab"]
    plots[0].parent.mkdir()
    Image.new("RGB", (WIDTH, 30)).save(plots[0])
    path = report(
        court.folder if is_alone else court.results, replace(applied(court), figures=plots)
    )
    assert path.read_text().count("data:image/webp") == 3 * 2 + 1
    page.get(path.as_uri())
    pictures, plots = texts(page, ".notice")
    assert "pictures of 3 of its 4 clips" in pictures and "1 more game" in plots
    assert boxed_shirt(page, "#clip-b-002 .close") == GREEN  # test clips keep theirs
    if is_alone:
        words = "getComputedStyle(e, '::before').content"
        assert "not in this file" in shown(page, "#clip-a-002 .wide", words)[0]
    else:
        assert boxed_shirt(page, "#clip-a-002 .wide") == GREEN


def test_it_fits_a_phone_and_a_sheet_of_paper(page, study, court):
    events = read_csv(study.events)
    write_csv(events.assign(text="x" * 90, video="videos/" + "y" * 90), study.events)
    page.get(report(court.results, study).as_uri() + "#clip-a-001")
    page.execute_script("document.querySelectorAll('details').forEach(e => e.open = true)")
    spare = "return document.documentElement.clientWidth - document.documentElement.scrollWidth"
    resize(page, 390)
    assert page.execute_script(spare) == 0
    assert min(shown(page, "article:target .view", "e.clientWidth")) > 200
    resize(page, A4_PX)
    page.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
    assert page.execute_script(spare) == 0
    assert not any(shown(page, ".scrolls, pre", "e.scrollWidth > e.clientWidth"))


def test_without_scripts_every_clip_and_play_shows_and_enlarges(page, court):
    page.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    page.get(report(court.results, applied(court)).as_uri())
    assert shown(page, "article") == CLIPS
    assert len(shown(page, "#play-rows .items tr")) == 5
    assert not shown(page, "form, button, input")
    click(page, "#play-a-002 a")
    assert shown(page, "#clip-a-002 .wide", "e.clientWidth")[0] > 800
    video = court.results / "clips/a/a-002.mp4"
    assert shown(page, ".video", "e.href") == [video.as_uri()] and video.exists()


def test_the_tube_study_alone_has_no_clips(page, tmp_path):
    tube_table().save(tmp_path / "tubes_table4.json")
    page.get(report(tmp_path, Results([tmp_path / "tubes_table4.json"])).as_uri())
    assert shown(page, "section") == ["tubes", "run"]
    assert texts(page, "#answer p") == [headline(tmp_path)]
    assert not page.get_log("browser")


@pytest.mark.parametrize(("rows", "sections"), [(0, ["run"]), (1, ["players", "plays", "run"])])
def test_a_run_without_clips_says_so(page, court, rows, sections):
    results = applied(court)
    write_csv(read_csv(results.predictions)[:0], results.predictions)
    write_csv(read_csv(results.events).query("status == 'dropped'")[:rows], results.events)
    page.get(report(court.results, replace(results, frames=[], candidates=[], truth=[])).as_uri())
    assert shown(page, "section") == sections
    assert texts(page, ".headline")[0].startswith("No ") and not page.get_log("browser")
