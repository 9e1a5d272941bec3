import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from court import ACTION, HEIGHT, PLAYER, WIDTH, person

from whodunk.errors import UserError
from whodunk.io.csvfile import read_csv
from whodunk.io.video.marks import COLOUR
from whodunk.io.video.read import Video


@pytest.fixture
def predicted(court, sighted):
    court.predict()
    return court


def test_the_csv_reads_back_unchanged(predicted):
    predicted.whodunk("export", "csv", "all.csv")
    stored = read_csv(predicted.results / "predictions.csv")
    exported = read_csv(predicted.folder / "all.csv")
    same = stored.columns.drop("confidence", errors="ignore")
    pd.testing.assert_frame_equal(exported[same], stored[same])


@pytest.mark.parametrize(
    ("filters", "clips"),
    [
        (["--player", "doncic"], {"a-002"}),
        (["--action", "Three Point", "--team", "lal"], {"a-001"}),
        (["--action", "dunk"], {"a-002", "b-002"}),
        (["--made"], {"a-001"}),
        (["--missed"], {"a-002"}),
        (["--made", "--missed", "--game", "a"], {"a-001", "a-002"}),
        (["--player", "neal", "--player", "doncic"], {"a-001", "a-002"}),
        (["--game", "a", "--game", "b", "--action", "dunk"], {"a-002", "b-002"}),
    ],
)
def test_filters(predicted, filters, clips):
    printed = predicted.whodunk("export", "csv", "-", *filters).stdout
    assert set(pd.read_csv(io.StringIO(printed))["clip"]) == clips


def test_ava_has_shares_of_the_frame_at_whole_seconds(predicted):
    predicted.whodunk("export", "ava", "ava.csv", "--game", "a")
    rows = pd.read_csv(predicted.folder / "ava.csv", header=None, dtype={1: str})
    assert rows[[0, 1, 6, 7]].to_numpy().tolist() == [["a", "0001", 2, 0.9], ["a", "0003", 1, 0.65]]
    np.testing.assert_allclose(
        rows[[2, 3, 4, 5]] * ([WIDTH, HEIGHT] * 2), person(1, [1, 3]), atol=0.1
    )
    assert f'name: "{ACTION}"\n  id: 3' in (predicted.folder / "ava.pbtxt").read_text()


def test_the_timeline_keeps_names_as_text_and_stays_inside_the_video(predicted):
    predicted.whodunk("export", "sportscode", "timelines", "--before", "2")
    root = ElementTree.parse(predicted.folder / "timelines/a.xml")
    first, second = root.findall("ALL_INSTANCES/instance")
    assert [float(each.findtext(tag)) for each in (first, second) for tag in ("start", "end")] == [
        0,
        3,
        1,
        4,
    ]
    labels = {label.findtext("group"): label.findtext("text") for label in first.findall("label")}
    assert labels == {
        **{"Player": PLAYER, "Team": "LAL", "Outcome": "made", "Period": "1", "Clock": "10:00"},
        **{"Play": "007", "Box": "128 60 158 140"},
    }
    assert [code.text for code in root.findall("ROWS/row/code")] == ["dunk", "three-point"]


def test_the_reel_marks_the_actor_of_each_chosen_play(predicted):
    predicted.whodunk(
        "export", "reel", "r.mp4", "--action", "dunk", "--before", "0.1", "--after", "0.1"
    )
    with Video(predicted.folder / "r.mp4") as reel:
        assert reel.duration_s == pytest.approx(0.4)
        for at_s, event_s in [(0.1, 3), (0.3, 1.3)]:
            x1, _, x2, y2 = (person(1, event_s) * reel.height / HEIGHT).astype(int)
            np.testing.assert_allclose(reel.at(at_s).rgb()[y2 - 1, (x1 + x2) // 2], COLOUR, atol=70)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["reel", "a.mp4"], "project's own files"),
        (["reel", "a.mp4", "--overwrite"], "project's own files"),
        (["csv", "-", "--player", "nobody", "--player", "luka"], "'nobody' fits none"),
        (["csv", "events.csv"], "project's own files"),
        (["reel", "reel.txt"], "one .mp4 file"),
        (["sportscode", "one.xml"], "Give a folder"),
        (["csv", "-", "--player", "Lucca Doncik"], "fits none. Choose from: Luka"),
        (["csv", "-", "--player", "n"], "fits several"),
        (["csv", "-", "--player", "luka", "--split", "test"], "No clip has"),
        (["csv", "-", "--game", "b", "--missed"], "Leave out --missed"),
        (["cvat", "out"], "no boxes to export"),
    ],
)
def test_a_mistake_is_explained(predicted, arguments, message):
    with pytest.raises(UserError, match=message):
        predicted.whodunk("export", *arguments)


@pytest.mark.parametrize(
    ("arguments", "existing"),
    [
        (["reel", "out/r.mp4", "--made", "--before", "0", "--after", "0.1"], "r.mp4"),
        (["csv", "out/p.csv"], "p.csv"),
        (["ava", "out/p.csv"], "p.csv"),
        (["ava", "out/p.csv"], "p.pbtxt"),
        (["sportscode", "out"], "b.xml"),
        (["cvat", "out", "--predicted"], "b.xml"),
        (["cvat", "out/one.xml", "--predicted", "--game", "a"], "one.xml"),
        (["coco", "out/c.json", "--predicted"], "c.json"),
        (["coco", "out/c.json", "--predicted", "--pictures", "out"], "b/frame_000018.jpg"),
    ],
)
def test_a_file_is_overwritten_only_on_request(predicted, arguments, existing):
    folder = predicted.folder / "out"
    (mine := folder / existing).parent.mkdir(parents=True)
    mine.write_bytes(b"mine")
    with pytest.raises(UserError, match=f"{existing} exists already.*--overwrite"):
        predicted.whodunk("export", *arguments)
    assert [path.read_bytes() for path in folder.rglob("*.*")] == [b"mine"]
    predicted.whodunk("export", *arguments, "--overwrite")
    assert mine.read_bytes() != b"mine"
