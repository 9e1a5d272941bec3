import numpy as np
import pandas as pd
import pytest

from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.clips import cut_clips
from whodunk.grounding.labels import actor_boxes, label_frames
from whodunk.io import store
from whodunk.io.sheets import read_sheets
from whodunk.io.sheets.box_tracks import timed_boxes
from whodunk.io.video.write import write_video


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


@pytest.mark.parametrize("gap_s", [0.9, 0.1])
def test_the_boxes_of_two_shots_are_not_one_track(gap_s):
    second_s = 10.4 + gap_s
    moments = [(10 + t, 100, 50) for t in (-0.2, 0, 0.2)]
    moments += [(second_s + t, 500, 50) for t in (-0.2, 0, 0.2)]
    times_s = np.array([[10], [second_s]]) + np.array([-0.26, -0.1, 0.1])
    assert lefts(moments, times_s, [10, second_s]) == [[None, 100, 100], [None, 500, 500]]


@pytest.mark.parametrize(("dropped_s", "labelled"), [(1.0, False), (1.5, True)])
def test_a_dropped_shot_keeps_its_boxes(tmp_path, caplog, dropped_s, labelled):
    write_video(tmp_path / "v.mp4", np.zeros((30, 48, 64, 3), np.uint8), 10)
    (tmp_path / "videos.csv").write_text("video,split,game\nv.mp4,train,g\n")
    rows = "".join(f"v.mp4,{t},1,1,20,30\n" for t in (0.5, 1.3))
    (tmp_path / "boxes.csv").write_text("video,time_s,x1,y1,x2,y2\n" + rows)
    events = pd.DataFrame({"clip": ["g-1", ""], "video": "v.mp4", "time_s": [1.6, dropped_s]})
    events = events.assign(status=["kept", "dropped"], reason="")
    cut_clips(
        events, {"v.mp4": tmp_path / "v.mp4"}, ClipSettings(), tmp_path / "c", tmp_path / "f.h5"
    )
    label_frames(read_sheets(tmp_path), tmp_path / "f.h5", events, tmp_path / "t.h5")
    with store.read(tmp_path / "t.h5", "truth") as truth:
        assert truth["annotated"][()].any() == labelled
    assert ("labels none of its frames" in caplog.text) != labelled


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
