"""From a method's many rough candidates to a few smooth, distinct tubes."""

import numba
import numpy as np
from scipy.ndimage import gaussian_filter1d

from whodunk.core.boxes import area
from whodunk.tubes.settings import RegionSettings

SMOOTHING = 1.5  # standard deviation, in images
MIN_IMAGES = 5
COMPARED_IMAGES = 12
BORDER_COST = 0.5  # of an image on which a box touches all four borders
MAX_CANDIDATES = 40_000


def refine(boxes: np.ndarray, width: int, height: int, settings: RegionSettings) -> np.ndarray:
    """A selection of `boxes [N, T, 4]`, the long ones that keep off the border first."""
    lengths = np.isfinite(boxes[..., 0]).sum(axis=1)
    borders = (boxes[..., :2] <= 1).sum(axis=(1, 2))
    borders += (boxes[..., 2:] >= (width - 1, height - 1)).sum(axis=(1, 2))
    order = np.argsort(BORDER_COST * borders / 4 - lengths, kind="stable")
    order = order[lengths[order] >= min(MIN_IMAGES, boxes.shape[1])][:MAX_CANDIDATES]
    boxes = add_margin(smooth(boxes[order], SMOOTHING), settings.margin)
    return boxes[distinct(boxes, settings.duplicate_iou, settings.max_tubes)]


def smooth(boxes: np.ndarray, sigma: float) -> np.ndarray:
    """Average each tube over time, without moving its ends."""
    present = np.isfinite(boxes[..., :1])
    total = gaussian_filter1d(np.where(present, boxes, 0), sigma, axis=1, mode="constant")
    weight = gaussian_filter1d(present.astype(np.float32), sigma, axis=1, mode="constant")
    return total / np.where(present, weight, np.nan)


def add_margin(boxes: np.ndarray, share: float) -> np.ndarray:
    room = share * np.sqrt(area(boxes))[..., None]
    return boxes + room * np.array([-1, -1, 1, 1], np.float32)


def distinct(boxes: np.ndarray, duplicate_iou: float, limit: int) -> np.ndarray:
    """The indices of the first `limit` tubes that repeat no earlier one."""
    step = -(-boxes.shape[1] // COMPARED_IMAGES)
    return _suppress(np.ascontiguousarray(boxes[:, ::step], np.float32), duplicate_iou, limit)


@numba.njit(cache=True)
def _suppress(boxes: np.ndarray, duplicate_iou: float, limit: int) -> np.ndarray:
    kept = np.empty(limit, np.int64)
    count = 0
    for tube in range(len(boxes)):
        for earlier in range(count - 1, -1, -1):
            if _repeats(boxes[tube], boxes[kept[earlier]], duplicate_iou):
                break
        else:
            kept[count] = tube
            count += 1
            if count == limit:
                break
    return kept[:count]


@numba.njit(cache=True, inline="always")
def _repeats(a: np.ndarray, b: np.ndarray, duplicate_iou: float) -> bool:
    """Whether tube IoU is above a bound. Unlike `Tubes.iou`, it stops once that is out of reach."""
    surplus = 0.0
    for t in range(len(a)):
        in_a, in_b = not np.isnan(a[t, 0]), not np.isnan(b[t, 0])
        if in_a and in_b:
            width = max(min(a[t, 2], b[t, 2]) - max(a[t, 0], b[t, 0]), 0)
            height = max(min(a[t, 3], b[t, 3]) - max(a[t, 1], b[t, 1]), 0)
            both = (a[t, 2] - a[t, 0]) * (a[t, 3] - a[t, 1])
            both += (b[t, 2] - b[t, 0]) * (b[t, 3] - b[t, 1])
            surplus += width * height / (both - width * height + 1e-9)
        surplus -= duplicate_iou * (in_a or in_b)
        if surplus + (1 - duplicate_iou) * (len(a) - 1 - t) <= 0:
            return False
    return True
