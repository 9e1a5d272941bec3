from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whodunk.errors import UserError
from whodunk.io import store
from whodunk.tubes.proposals.refine import distinct
from whodunk.tubes.tube import Tubes
from whodunk.tubes.tubefile import read_tubes, write_tubes

ABSENT = [np.nan] * 4
SQUARE, HALF = [0, 0, 10, 10], [0, 0, 10, 5]

corner, side = st.integers(0, 6), st.integers(1, 6)
box = st.builds(lambda x, y, w, h: [x, y, x + w, y + h], corner, corner, side, side)
tube = st.lists(box | st.just(ABSENT), min_size=5, max_size=5)
tubes = st.lists(tube, min_size=1, max_size=4).map(Tubes)


def iou_by_counting_pixels(a, b):
    def pixels(box):
        if np.isnan(box[0]):
            return set()
        x1, y1, x2, y2 = box.astype(int)
        return {(x, y) for x in range(x1, x2) for y in range(y1, y2)}

    frames = [(p, q) for p, q in zip(map(pixels, a), map(pixels, b), strict=True) if p or q]
    return sum(len(p & q) / len(p | q) for p, q in frames) / max(len(frames), 1)


def test_iou_divides_by_the_frames_in_either_tube():
    early = Tubes([[SQUARE, SQUARE, SQUARE, ABSENT, ABSENT]])
    late = Tubes([[ABSENT, HALF, SQUARE, SQUARE]])
    assert early.iou(late).item() == (0.5 + 1) / 4


@given(tubes, tubes)
def test_iou_equals_a_count_of_pixels(a, b):
    expected = [[iou_by_counting_pixels(p, q) for q in b.boxes] for p in a.boxes]
    np.testing.assert_allclose(a.iou(b), expected, atol=1e-6)


@given(tubes, tubes)
def test_iou_is_symmetric_and_one_with_itself(a, b):
    np.testing.assert_allclose(a.iou(b), b.iou(a).T)
    np.testing.assert_allclose(a.iou(a).diagonal(), a.present.any(axis=1))


@given(tubes, tubes, st.integers(1, 50), st.integers(-99, 99))
def test_iou_ignores_scale_shift_and_empty_frames(a, b, scale, shift):
    longer = np.pad(a.boxes, [(0, 0), (0, 3), (0, 0)], constant_values=np.nan)
    moved = Tubes(longer * scale + shift).iou(Tubes(b.boxes * scale + shift))
    np.testing.assert_allclose(moved, a.iou(b), atol=1e-6)


@given(tubes, st.sampled_from([0.0317, 0.2113, 0.7071]))
def test_thinning_agrees_with_iou(candidates, bound):
    candidates = candidates[candidates.present.any(axis=1)]
    overlap, expected = candidates.iou(candidates), []
    for index in range(len(candidates)):
        if not (overlap[index, expected] > bound).any():
            expected.append(index)
    assert distinct(candidates.boxes, bound, limit=3).tolist() == expected[:3]


def test_views_of_tubes():
    both = Tubes([[SQUARE, ABSENT], [HALF, SQUARE]])
    assert both.volumes.tolist() == [100, 150]
    assert both[1].to_table().to_numpy().tolist() == [[0, 0, *HALF], [0, 1, *SQUARE]]
    assert both[:0].iou(both).shape == (0, 2)
    with pytest.raises(ValueError, match="shape"):
        Tubes([SQUARE])


def test_a_file_keeps_names_order_and_empty_videos(tmp_path):
    some = Tubes([[SQUARE, ABSENT]])
    videos = {f"clips/é {11 - n}.avi": some[: n % 2] for n in range(12)}
    write_tubes(tmp_path / "0.h5", videos.items(), {})
    found = read_tubes(tmp_path / "0.h5")
    assert list(found) == list(videos)
    for name, written in videos.items():
        np.testing.assert_array_equal(found[name].boxes, written.boxes, strict=True)


def test_the_first_format_still_opens():
    found = read_tubes(Path(__file__).with_name("tubes-v1.h5"))
    np.testing.assert_array_equal(found["a.avi"].boxes, [[SQUARE, HALF, ABSENT]])
    assert len(found["blank.avi"]) == 0


def test_another_kind_of_file_is_refused(tmp_path):
    with store.create(tmp_path / "0.h5", "candidates", {}):
        pass
    with pytest.raises(UserError, match="not tubes"):
        read_tubes(tmp_path / "0.h5")
