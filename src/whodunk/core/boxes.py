"""Boxes are pixel corners (x1, y1, x2, y2) in the frame as displayed, on the last axis."""

import numpy as np

CORNERS = ["x1", "y1", "x2", "y2"]


def top_centres(boxes: np.ndarray) -> np.ndarray:
    return np.stack([centres(boxes)[..., 0], boxes[..., 1]], -1)


def bottom_centres(boxes: np.ndarray) -> np.ndarray:
    return np.stack([centres(boxes)[..., 0], boxes[..., 3]], -1)


def sizes(boxes: np.ndarray) -> np.ndarray:
    """Widths and heights, never negative."""
    return np.maximum(boxes[..., 2:] - boxes[..., :2], 0)


def area(boxes: np.ndarray) -> np.ndarray:
    extent = sizes(boxes)
    return extent[..., 0] * extent[..., 1]


def centres(boxes: np.ndarray) -> np.ndarray:
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def intersection(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    width = np.minimum(a[..., 2], b[..., 2]) - np.maximum(a[..., 0], b[..., 0])
    height = np.minimum(a[..., 3], b[..., 3]) - np.maximum(a[..., 1], b[..., 1])
    return np.maximum(width, 0) * np.maximum(height, 0)


def iou(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Intersection over union, broadcast: `iou(a[:, None], b)` pairs all. Absent (NaN) gives 0."""
    shared = intersection(a, b)
    return np.nan_to_num(shared / np.maximum(area(a) + area(b) - shared, 1e-9))


def clip_to(boxes: np.ndarray, width: float, height: float) -> np.ndarray:
    return np.clip(boxes, 0, np.array([width, height, width, height], boxes.dtype))


def transform(points: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    """Points [..., 2] or boxes [..., 4] under matrices [..., 3, 3]."""
    pairs = points.reshape(*points.shape[:-1], points.shape[-1] // 2, 2)
    moved = pairs @ matrices[..., :2, :2].swapaxes(-1, -2) + matrices[..., None, :2, 2]
    return moved.reshape(*moved.shape[:-2], points.shape[-1])
