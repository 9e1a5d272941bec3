"""Supervoxels of a video, and what the merging methods need to know of each."""

from dataclasses import dataclass

import cv2
import numba
import numpy as np

from whodunk.tubes.proposals.graph import distinct_pairs, segment_graph

BLUR_PX = 0.8
WEIGHT_STEPS = 8  # Weights are sorted as 16-bit integers, in linear time.


@dataclass(frozen=True)
class Supervoxels:
    labels: np.ndarray  # [T, H, W], from 0
    sizes: np.ndarray  # [R] voxels
    boxes: np.ndarray  # [R, T, 4], NaN where absent
    neighbours: np.ndarray  # [E, 2], each touching pair once

    def histogram(self, values: np.ndarray, bins: int) -> np.ndarray:
        """Counts [R, C * bins] of `values [T, H, W, C]`, which are uint8."""
        flat = values.reshape(self.labels.size, -1)
        return _count(self.labels.ravel(), flat, len(self.sizes), bins)


def to_lab(images: np.ndarray) -> np.ndarray:
    """Lab colours, slightly blurred so that noise does not split regions."""
    blurred = (cv2.GaussianBlur(image, (0, 0), BLUR_PX) for image in images)
    return np.stack([cv2.cvtColor(image, cv2.COLOR_RGB2Lab) for image in blurred])


def find_supervoxels(
    volume: np.ndarray, flow: np.ndarray, tolerance: float, min_size: float
) -> Supervoxels:
    """Segment `volume [T, H, W, C]` (uint8). In time, voxels are joined along the flow."""
    edges, weights = _voxel_graph(volume, flow)
    order = np.argsort(weights, kind="stable")
    labels = segment_graph(
        edges.take(order, axis=0),
        weights[order].astype(np.float32) / WEIGHT_STEPS,
        np.ones(volume[..., 0].size, np.int64),
        float(tolerance),
        float(min_size),
    )
    sizes = np.bincount(labels)
    grid = labels.reshape(volume.shape[:3])
    return Supervoxels(grid, sizes, _bound(grid, len(sizes)), distinct_pairs(labels.take(edges)))


@numba.njit(cache=True)
def _voxel_graph(volume: np.ndarray, flow: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    frames, height, width, channels = volume.shape
    values = volume.reshape(-1, channels)
    edges = np.empty((3 * len(values), 2), np.int32)
    weights = np.empty(len(edges), np.uint16)
    count = 0
    for t in range(frames):
        for y in range(height):
            for x in range(width):
                here = (t * height + y) * width + x
                ahead = (t + 1, round(y + flow[t, y, x, 1]), round(x + flow[t, y, x, 0]))
                for t2, y2, x2 in ((t, y, x + 1), (t, y + 1, x), ahead):
                    if t2 < frames and 0 <= y2 < height and 0 <= x2 < width:
                        there = (t2 * height + y2) * width + x2
                        squared = 0.0
                        for c in range(channels):
                            squared += (float(values[here, c]) - float(values[there, c])) ** 2
                        edges[count, 0], edges[count, 1] = here, there
                        weights[count] = np.sqrt(squared) * WEIGHT_STEPS
                        count += 1
    return edges[:count], weights[:count]


@numba.njit(cache=True)
def _bound(labels: np.ndarray, count: int) -> np.ndarray:
    frames, height, width = labels.shape
    boxes = np.full((count, frames, 4), np.nan, np.float32)
    for t in range(frames):
        for y in range(height):
            for x in range(width):
                box = boxes[labels[t, y, x], t]
                if np.isnan(box[0]):
                    box[0], box[1], box[2] = x, y, x + 1
                box[0], box[2], box[3] = min(box[0], x), max(box[2], x + 1), y + 1
    return boxes


@numba.njit(cache=True)
def _count(labels: np.ndarray, values: np.ndarray, count: int, bins: int) -> np.ndarray:
    counts = np.zeros((count, values.shape[1] * bins), np.float32)
    for voxel in range(len(labels)):
        for c in range(values.shape[1]):
            counts[labels[voxel], c * bins + values[voxel, c] * bins // 256] += 1
    return counts
