"""The report, opened from its file in Chromium."""

import pandas as pd
import pytest
from chromium import texts, until
from court import ACTION, PLAYER
from PIL import Image
from selenium.webdriver import ActionChains
from selenium.webdriver.support.select import Select

from whodunk.apps.report import gallery as page_gallery
from whodunk.apps.report.page import Results, write_page
from whodunk.grounding.variants import MODEL_NAMES
from whodunk.io.table import Table

BASELINES = ["random", "most central box", "purely weak", "detector's ceiling"]
PIXEL = "document.querySelector('article canvas').getContext('2d').getImageData({}, {}, 1, 1).data"


@pytest.fixture
def results(court):
    court.box(("a", 0, 1), ("a", 1, 2))
    court.predict()
    columns = pd.MultiIndex.from_product([MODEL_NAMES.values(), [1, 7]])
    by_class = Table(pd.DataFrame(0.25, [ACTION, "overall", "overall std"], columns), PLAYER)
    columns = pd.MultiIndex.from_product([["transductive", "inductive"], ["mean"]])
    baselines = Table(pd.DataFrame(0.1, BASELINES, columns), "Baselines")
    tables = {"table1": by_class, "table2": by_class, "baselines": baselines}
    for name, table in tables.items():
        table.save(court.results / f"{name}.json")
    Image.new("RGBA", (40, 30)).save(court.results / "figure.png")
    return Results(
        [court.results / f"{name}.json" for name in tables],
        [court.results / "figure.png"],
        court.results / "events.csv",
        court.results / "predictions.csv",
        *([court.results / f"{stage}/{game}.h5" for game in "ab"] for stage in ("frames", "truth")),
    )


def show(browser, path, results):
    write_page(path, results, PLAYER, {"seed": 4321, "name": ACTION})
    browser.get_log("browser")
    browser.get(path.as_uri())


def choose(browser, section, name, value):
    Select(
        browser.find_element("css selector", f"#{section} [name={name}]")
    ).select_by_visible_text(value)


def test_the_page_holds_the_results_and_needs_no_other_file(browser, results, tmp_path):
    show(browser, tmp_path / "report.html", results)
    assert texts(browser, "h1") == [f"whodunk on {PLAYER}"]
    assert texts(browser, "#table2 td")[:2] == [ACTION, "0.250"]
    assert texts(browser, "#table2 .paper td")[:4] == ["paper: overall", "0.384", "n/a", "0.415"]
    assert texts(browser, "#reasons td") == ["it has no time", "1"]
    assert {"4321", "torch"} <= set(texts(browser, "#run td"))
    assert not texts(browser, "b, i")
    assert until(browser, "[...document.images].filter(image => image.naturalWidth).length") == 2

    choose(browser, "plays", "status", "dropped")
    assert texts(browser, "#play-rows td")[1::6] == ["009", "it has no time"]
    choose(browser, "clips", "action", "dunk")
    assert texts(browser, "h3") == ["dunk (no truth)", "Luka Dončić: dunk (wrong)"]
    choose(browser, "clips", "verdict", "wrong")
    until(browser, f"{PIXEL.format(382, 336)}.join() == '255,32,32,255'")  # person 1, predicted
    until(browser, f"{PIXEL.format(622, 336)}.join() == '30,107,255,255'")  # person 2, the truth
    for name, value in [("action", "all"), ("verdict", "all"), ("player", PLAYER)]:
        choose(browser, "clips", name, value)
    assert texts(browser, "h3") == [f"{PLAYER}: three-point (right)"]
    assert not browser.get_log("browser")
    assert not browser.execute_script("return performance.getEntriesByType('resource')")


@pytest.mark.parametrize(("beside_clips", "frame"), [(True, 1), (False, 6)])
def test_frames_beyond_the_budget_come_from_the_folder_of_clips(
    browser, court, results, monkeypatch, beside_clips, frame
):
    monkeypatch.setattr(page_gallery, "MAX_PICTURES", 3)
    path = (court.results if beside_clips else court.folder) / "report.html"
    show(browser, path, results)
    assert path.read_text().count("data:image/webp") == 3 + 2  # with the curves and the figure
    until(browser, "document.querySelector('article p').textContent")
    browser.execute_script("document.querySelector('article p').textContent = ''")
    bar = browser.find_element("css selector", ".bars span")
    ActionChains(browser, duration=0).move_to_element(bar).perform()
    assert f"frame {frame}," in until(browser, "document.querySelector('article p').textContent")


def test_a_study_without_clips_gets_only_its_tables(browser, tmp_path):
    Table(pd.DataFrame({"mAP": [59.0]}), "Tubes").save(tmp_path / "tubes_table1.json")
    show(browser, tmp_path / "report.html", Results([tmp_path / "tubes_table1.json"]))
    assert texts(browser, "h2") == ["Tables", "Versions and settings"]
    assert not browser.get_log("browser")
