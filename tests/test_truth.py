import numpy as np
import pandas as pd
import pytest

from whodunk.sheets import read_sheets
from whodunk.truth import actor_boxes, timed_boxes
from whodunk.video.write import write_video


def lefts(moments, times_s, events_s=None):
    """Moments are (time, left, height or None for hidden[, actor]). Unannotated gives None."""
    rows = pd.DataFrame(
        [
            [t, left, 0, left + 10, height, height is not None, actor[0] if actor else "0"]
            for t, left, height, *actor in moments
        ],
        columns=["time_s", "x1", "y1", "x2", "y2", "visible", "actor"],
    ).astype({"y2": float})
    times_s = np.atleast_2d(times_s)
    boxes, annotated = actor_boxes(rows, np.array(events_s or times_s.mean(1)), times_s)
    found = np.where(np.isnan(boxes[..., 0]), "hidden", boxes[..., 0].round(3).astype(object))
    return np.where(annotated, found, None).tolist()


def test_boxes_are_interpolated_between_nearby_moments_only():
    moments = [(1.0, 0, 50), (1.4, 40, 50), (3.0, 99, 50)]
    assert lefts(moments, [0.9, 0.98, 1.1, 1.4, 1.6]) == [[None, 0, 10, 40, None]]


def test_nothing_is_interpolated_through_a_cut_or_into_hiding():
    moments = [(1.0, 0, 500), (1.2, 40, 50), (1.4, 0, None), (1.6, 0, None)]
    assert lefts(moments, [1.0, 1.1, 1.2, 1.3, 1.5]) == [[0, None, 40, None, "hidden"]]


def test_a_second_shot_does_not_take_the_boxes_of_the_first():
    first, times_s = [(0.1, 5, 50), (1.0, 5, 50)], [[0.1, 0.9], [0.9, 1.7]]
    assert lefts(first, times_s, [0.6, 1.4]) == [[5, 5], [None, None]]
    assert lefts(first, times_s, [0.6, 1.0]) == [[5, 5], [None, None]]
    second = [(0.9, 70, 50, "b"), (1.7, 70, 50, "b")]
    assert lefts(first + second, times_s, [0.6, 1.0]) == [[5, 5], [70, 70]]


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("v.mp4,,5,-5,1,20,30", None),
        ("v.mp4,,10,1,1,20,30", "row 2: the moment is past the end of v.mp4"),
        ("v.mp4,1.5,,1,1,20,30", "past the end"),
        ("v.mp4,0.5,,100,1,120,30", "row 2: the box lies outside v.mp4, which is 64x48"),
    ],
)
def test_boxes_are_checked_against_their_video(tmp_path, row, fault):
    write_video(tmp_path / "v.mp4", np.zeros((10, 48, 64, 3), np.uint8), 10)
    (tmp_path / "videos.csv").write_text("video,split,game\nv.mp4,train,g\n")
    (tmp_path / "boxes.csv").write_text(f"video,time_s,frame,x1,y1,x2,y2\n{row}\n")
    problems = []
    ((_, rows),) = timed_boxes(read_sheets(tmp_path), "g", problems)
    if fault:
        assert fault in problems[0]
    else:
        assert (problems, rows.time_s.tolist()) == ([], [0.5])
