"""What the sheets say reaches every export, with no run in between."""

import io
import json
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from court import person

from whodunk.apps.exchange.events import in_game_order
from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError
from whodunk.io.csvfile import read_csv, write_csv

DETAILS = {"player": "Ann Lee", "team": "Reds", "number": "00", "period": "Q2", "clock": "7:05"}


@pytest.fixture
def court(court):
    court.predict()
    return court


def exported(court, *options):
    return read_csv(io.StringIO(court.whodunk("export", "csv", "-", *options).stdout))


def write_events(court, *rows):
    own = [{"video": "b.mp4", "time_s": 1, "action": "dunk"}]
    write_csv(pd.DataFrame([*own, *rows]), court.folder / "events.csv")


def timeline(court, video, *options):
    court.whodunk("export", "sportscode", "out", "--overwrite", *options)
    instances = ElementTree.parse(court.folder / f"out/{video}.xml").iterfind("*/instance")
    return [{label[0].text: label[1].text for label in one.iterfind("label")} for one in instances]


def test_the_details_of_the_sheet_reach_every_format(court):
    write_events(court, {"video": "b.mp4", "time_s": 1.3, "action": "layup", "made": 0} | DETAILS)
    court.box(("b", 1, 2))
    only = ["--player", "lee", "--missed", "--number", "00"]
    row = exported(court, *only).iloc[0]
    assert (row[list(DETAILS)].to_dict(), row.made, row.action) == (DETAILS, 0, "layup")
    (labels,) = timeline(court, "b", *only)
    assert (
        labels.items()
        >= {k.title(): v for k, v in (DETAILS | {"outcome": "missed"}).items()}.items()
    )
    for number, source in enumerate([[], ["--predicted"]]):
        court.whodunk("export", "coco", f"{number}.json", *only, *source)
        box = json.loads((court.folder / f"{number}.json").read_text())["annotations"][0]
        assert box["attributes"].items() >= (DETAILS | {"made": "missed"}).items()
        court.whodunk("export", "cvat", f"{number}.xml", *only, *source)
        cvat = ElementTree.parse(court.folder / f"{number}.xml")
        assert cvat.findtext("track/box/attribute[@name='player']") == "Ann Lee"


@pytest.mark.parametrize("which", [{"play_id": "007"}, {"time_s": 1.1}])
def test_a_logged_play_is_corrected_or_dropped(court, which):
    write_events(court, {"video": "a.mp4", "player": "Ann Lee", "made": 0} | which)
    row = exported(court, "--player", "ann").iloc[0]
    assert row[["clip", "made", "action", "clock"]].tolist() == ["a-001", 0, "three-point", "10:00"]
    write_events(court, {"video": "a.mp4", "drop": 1} | which)
    assert set(exported(court)["clip"]) == {"a-002", "b-001"}
    assert [labels["Play"] for labels in timeline(court, "a")] == ["008"]


def test_the_roster_names_a_player_by_his_number(court):
    write_events(
        court, {"video": "b.mp4", "time_s": 1.3, "action": "dunk", "team": "Reds", "number": "7"}
    )
    (court.folder / "roster.csv").write_text("team,number,player\nReds,7,Ann Lee\n")
    assert set(exported(court, "--player", "ann")["clip"]) == {"b-002"}
    with pytest.raises(UserError, match="project's own files"):
        court.whodunk("export", "csv", "roster.csv", "--overwrite")


def test_a_new_event_is_in_the_timeline_before_it_has_predictions(court, caplog):
    write_events(court, {"video": "b.mp4", "time_s": 3, "action": "dunk", "player": "Ann Lee"})
    assert timeline(court, "b")[1] == {"Player": "Ann Lee"}
    assert "until the next `whodunk run`: 1" in caplog.text
    with pytest.raises(UserError, match="has predictions yet"):
        exported(court, "--player", "ann")


def test_drawn_boxes_win_except_where_the_model_is_asked_for(court):
    court.box(("a", 0, 2), ("b", 1, 0))
    rows = exported(court)
    people = rows["clip"].map({"a-001": 2, "b-002": 0}).fillna(1)
    np.testing.assert_allclose(rows[CORNERS], person(people.to_numpy(), rows.time_s), atol=0.2)
    assert set(rows["clip"][rows.corrected]) == {"a-001", "b-002"}
    assert timeline(court, "a")[0]["Box"] == "228 60 258 140"

    rows = exported(court, "--predicted")
    np.testing.assert_allclose(rows[CORNERS], person(1, rows.time_s), atol=0.2)
    court.whodunk("export", "ava", "ava.csv", "--game", "a")
    assert (court.folder / "ava.csv").read_text().startswith("a,0001,0.4000,")


@pytest.mark.parametrize(("number", "boxed"), [(1, 9), (2, 1)])
def test_one_box_on_another_person_takes_all_of_the_models_away(court, number, boxed):
    corners = ",".join(map(str, person(number, 1)))
    (court.folder / "boxes.csv").write_text(f"video,time_s,x1,y1,x2,y2\na.mp4,1,{corners}\n")
    assert exported(court, "--made").x1.count() == boxed


def test_low_confidence_is_marked_or_left_out_unless_corrected(court):
    path = court.results / "predictions.csv"
    rows = read_csv(path)
    write_csv(rows.assign(confidence=np.where(rows["clip"] == "a-002", 0.3, 0.8)), path)
    assert [labels.get("Confidence") for labels in timeline(court, "a")] == [None, "low"]
    assert set(exported(court, "--min-confidence", "0.5", "--game", "a")["clip"]) == {"a-001"}
    with pytest.raises(UserError, match=r"highest confidence of these clips is 0\.80"):
        exported(court, "--min-confidence", "0.9")
    court.box(("a", 1, 2))
    assert set(exported(court, "--min-confidence", "0.9")["clip"]) == {"a-002"}


def test_results_of_a_renamed_game_are_refused(court):
    sheet = court.folder / "videos.csv"
    sheet.write_text(sheet.read_text().replace(",a,", ",c,"))
    with pytest.raises(UserError, match=r"hold game a.*whodunk run"):
        exported(court)


@pytest.mark.parametrize(
    ("moments", "order"),
    [
        ([("OT", "4:00"), ("Q4", "9.5"), ("4th", "10:00")], [2, 1, 0]),
        ([("2", "1:00"), ("", ""), ("1", "1:00")], [2, 0, 1]),
        ([("2", "1:00"), ("2", "0:30"), ("", "")], [0, 1, 2]),  # the second video is not dated
    ],
)
def test_game_order(moments, order):
    events = pd.DataFrame(moments, columns=["period", "clock"]).assign(video=list("xxy"), game="z")
    later = events[:1].assign(game="a", video="w", period="1")
    assert list(in_game_order(pd.concat([events, later], ignore_index=True)).index) == [*order, 3]


def test_a_filter_takes_every_spelling_of_a_name_and_no_part_of_a_number(court):
    ann = {"video": "a.mp4", "play_id": "007", "player": "Ann Lee", "number": "23"}
    write_events(court, ann, ann | {"play_id": "008", "player": "ann lee", "number": "07"})
    for name in ("Ann Lee", "lee"):
        assert set(exported(court, "--player", name)["clip"]) == {"a-001", "a-002"}
    assert set(exported(court, "--number", "#7")["clip"]) == {"a-002"}
    with pytest.raises(UserError, match="'2' fits none"):
        exported(court, "--number", "2")


@pytest.mark.parametrize(("boxed", "named"), [(1, ["Reds", "7", "Ann Lee"]), (2, ["", "", ""])])
def test_a_box_on_another_person_takes_away_the_name_that_was_read(court, boxed, named):
    shot = {"video": "b.mp4", "time_s": 1.0, "action": "dunk", "team": "light", "number": "7"}
    found = pd.DataFrame([shot | dict(zip(CORNERS, person(1, 1.0), strict=True))])
    write_csv(found, court.results / "shots/b.csv")
    (court.folder / "config.yaml").write_text("data: .\nfind_shots: true\n")
    (court.folder / "roster.csv").write_text("team,kit,number,player\nReds,light,7,Ann Lee\n")
    (court.folder / "events.csv").unlink()
    court.box(("b", 0, boxed))
    assert exported(court, "--game", "b")[["team", "number", "player"]].iloc[0].tolist() == named
    assert exported(court, "--game", "b", "--predicted").player[0] == "Ann Lee"


def test_a_rough_event_without_a_shot_is_not_lost_in_silence(court, caplog):
    write_csv(pd.DataFrame(columns=["video", "time_s", "rough_s"]), court.results / "placed/b.csv")
    write_events(court, {"video": "b.mp4", "time_s": 3, "action": "dunk", "within_s": 1})
    assert len(timeline(court, "b")) == 1
    assert "no run has found their shot: 1" in caplog.text
