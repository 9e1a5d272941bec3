import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whodunk.core.boxes import iou

BOX = st.tuples(*[st.integers(0, 12)] * 2, *[st.integers(0, 8)] * 2).map(
    lambda b: np.array([b[0], b[1], b[0] + b[2], b[1] + b[3]])
)


@given(BOX, BOX)
def test_iou_equals_counted_pixels(a, b):
    masks = np.zeros((2, 20, 20), bool)
    for mask, (x1, y1, x2, y2) in zip(masks, (a, b), strict=True):
        mask[y1:y2, x1:x2] = True
    assert iou(a, b) == iou(b, a) == pytest.approx(masks.all(0).sum() / max(masks.any(0).sum(), 1))


def test_an_absent_box_overlaps_nothing():
    assert iou(np.full(4, np.nan), np.array([0, 0, 5, 5.0])) == 0
