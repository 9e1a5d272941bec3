import io

import numpy as np
import pandas as pd
import pytest
from court import ACTION, FPS, person

from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError

CLIPS = [("a", 0, 1), ("a", 1, 2), ("b", 0, 1), ("b", 1, 0)]
HEADER = "video,time_s,x1,y1,x2,y2"


@pytest.fixture
def boxed(court):
    court.box(*CLIPS)
    return court


def score(court, rows):
    text = rows if isinstance(rows, str) else rows.to_csv(index=False)
    (court.folder / "mine.csv").write_text(text)
    return pd.read_csv(io.StringIO(court.whodunk("score", "mine.csv").stdout))


def overall(table):
    return table[table.action == "overall"].drop(columns="action").to_numpy().tolist()


def test_predictions_score_as_their_own_overlaps_say(boxed):
    """The clips of game b overlap, and have different actors."""
    boxed.predict()
    predictions = pd.read_csv(boxed.results / "predictions.csv")
    predictions.loc[0, CORNERS] = np.nan
    assert score(boxed, predictions).to_numpy().tolist() == [
        ["train", "dunk", 0, 9],
        ["train", "three-point", 0.8889, 9],
        ["train", "overall", 0.4444, 18],
        ["test", "dunk", 0, 9],
        ["test", ACTION, 1, 9],
        ["test", "overall", 0.5, 18],
    ]


def test_the_truth_is_right_and_a_missing_box_is_wrong(boxed, caplog):
    truth = pd.read_csv(boxed.folder / "boxes.csv")
    table = score(boxed, truth)
    assert list(table) == ["split", "action", "accuracy", "frames"] and set(table.accuracy) == {1}
    assert overall(score(boxed, truth[9:])) == [["train", 0.5, 18], ["test", 1, 18]]
    assert "9 of 18 frames of the train split have no box" in caplog.text


@pytest.mark.parametrize(("shift", "accuracy"), [(9.5, 0.5), (10.5, 0)])
def test_sparse_boxes_by_frame_are_interpolated(boxed, shift, accuracy):
    """A third of a box's width gives an IoU of a half."""
    frames = np.arange(0, 80, 10)
    rows = pd.DataFrame(person(1, frames / FPS) + np.array([shift, 0, shift, 0]), columns=CORNERS)
    table = score(boxed, rows.assign(video="./a.mp4", frame=frames))
    assert overall(table)[0] == ["train", accuracy, 18]


def test_a_repeat_is_not_scored_on_its_draw(boxed):
    truth = pd.read_csv(boxed.folder / "boxes.csv")
    rows = pd.concat([truth.assign(level=1, repeat=0), truth[9:].assign(level=1, repeat=1)])
    with pytest.raises(UserError, match=r"whodunk run results/draws\.csv"):
        score(boxed, rows)
    (boxed.results / "draws.csv").write_text("repeat,level,clip\n0,2,a-001\n1,1,a-002\n")
    assert overall(score(boxed, rows))[::2] == [["train", 1, 9, 1, 0], ["train", 0, 9, 1, 1]]


def test_only_games_with_a_log_need_a_run(boxed):
    (boxed.results / "events.csv").unlink()
    with pytest.raises(UserError, match=r"whodunk run results/events\.csv"):
        score(boxed, (boxed.folder / "boxes.csv").read_text())
    boxed.box(*CLIPS[2:])
    assert overall(score(boxed, (boxed.folder / "boxes.csv").read_text())) == [["test", 1, 18]]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"{HEADER}\nc.mp4,1,5,5,20,40", "mine.csv, row 2: c.mp4 is not in videos.csv"),
        (f"{HEADER}\na.mp4,1,50,50,20,40", "row 2: x2 and y2 must exceed"),
        (f"{HEADER}\na.mp4,1,.1,.1,.2,.4", "fractions of the frame"),
        (f"{HEADER}\na.mp4,1,5,5,20,40\na.mp4,1,6,5,20,40", "row 3: a.mp4 has another box"),
        (HEADER, "holds no box"),
        ("video,frame,x1,y1,x2,y2\na.mp4,80,5,5,20,40", "has no frame 80"),
        (f"{HEADER},level\na.mp4,1,5,5,20,40,2", "`repeat` is empty"),
        (f"{HEADER},level,repeat\na.mp4,1,5,5,20,40,9,0", "no level 9"),
        (f"{HEADER},level,repeat\na.mp4,1,5,5,20,40,1,5", "from 0 to 4"),
    ],
)
def test_a_wrong_file_is_refused(boxed, text, said):
    with pytest.raises(UserError, match=said):
        score(boxed, text)


def test_scoring_needs_true_boxes(court):
    with pytest.raises(UserError, match="nothing to score against"):
        score(court, f"{HEADER}\na.mp4,1,5,5,20,40")


def test_shots_of_unknown_class_are_not_taken_for_the_overall_row(boxed):
    events = pd.read_csv(path := boxed.results / "events.csv")
    events.assign(action=events.action.mask(events["clip"] == "a-001")).to_csv(path, index=False)
    table = score(boxed, (boxed.folder / "boxes.csv").read_text())
    assert table.action[table.split == "train"].tolist() == ["dunk", "unknown", "overall"]
