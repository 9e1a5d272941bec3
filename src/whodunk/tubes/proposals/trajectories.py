"""Improved dense trajectories (Wang and Schmid, ICCV 2013) and their descriptors."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from whodunk.tubes.motion import ORIENTATIONS, orientation_histograms, speed, to_grey

SPACING_PX = 4
LENGTH = 5  # images
BLOCK_PX = 4  # a descriptor has 2 x 2 cells in space, each of 2 x 2 blocks
SPANS = 3  # and this many cells in time


@dataclass(frozen=True)
class Trajectories:
    times: np.ndarray  # [N, L] the images that each passes through
    points: np.ndarray  # [N, L, 2]
    steps: np.ndarray  # [N, L, 2] motion from each point, less the camera's
    texture: np.ndarray  # [N] corner strength at the start, as a share of that image's strongest


def track_points(
    images: np.ndarray, flow: np.ndarray, residual: np.ndarray, least_texture: float
) -> Trajectories:
    """Follow textured grid points through the flow, starting anew wherever none passes."""
    count, height, width, _ = images.shape
    length = min(LENGTH, count)
    flow = np.stack([cv2.medianBlur(step, 3) for step in flow])
    grid = np.mgrid[SPACING_PX // 2 : width : SPACING_PX, SPACING_PX // 2 : height : SPACING_PX]
    columns, rows = grid.reshape(2, -1)
    covered = np.zeros((count, height // SPACING_PX + 1, width // SPACING_PX + 1), bool)
    found = []
    for start, grey in enumerate(to_grey(images[: count - length + 1])):
        corners = cv2.cornerMinEigenVal(grey, 3)
        texture = corners[rows, columns] / (corners.max() + 1e-9)
        # The last start is a full one, as nothing else reaches the last image as densely.
        free = ~covered[start, rows // SPACING_PX, columns // SPACING_PX] | (
            start == count - length
        )
        chosen = free & (texture > least_texture)
        position = np.column_stack([columns, rows])[chosen].astype(np.float32)
        points = np.empty((len(position), length, 2), np.float32)
        steps = np.empty_like(points)
        for age in range(length):
            x, y = position.round().clip(0, (width - 1, height - 1)).astype(int).T
            points[:, age], steps[:, age] = position, residual[start + age, y, x]
            # A point's last image is left free, so that its successor overlaps it.
            covered[start + age, y // SPACING_PX, x // SPACING_PX] |= age < length - 1
            position = position + flow[start + age, y, x]
        times = np.broadcast_to(start + np.arange(length), points.shape[:2])
        inside = ((points >= 0) & (points < (width, height))).all(axis=(1, 2))
        found.append([part[inside] for part in (times, points, steps, texture[chosen])])
    return Trajectories(*map(np.concatenate, zip(*found, strict=True)))


def describe(tracks: Trajectories, images: np.ndarray, residual: np.ndarray) -> list[np.ndarray]:
    """HOG, HOF, MBH and shape, each [N, D]."""
    hog = _pool(tracks, [_gradient(grey) for grey in to_grey(images)])
    hof = _pool(tracks, list(residual))
    mbh = [_pool(tracks, [_gradient(step[..., axis]) for step in residual]) for axis in (0, 1)]
    shape = tracks.steps / (speed(tracks.steps).sum(axis=1)[:, None, None] + 1e-6)
    return [hog, hof, np.hstack(mbh), shape.reshape(len(shape), -1)]


def _gradient(image: np.ndarray) -> np.ndarray:
    return cv2.merge([cv2.Sobel(image, cv2.CV_32F, x, y, ksize=1) for x, y in ((1, 0), (0, 1))])


def _pool(tracks: Trajectories, fields: Sequence[np.ndarray]) -> np.ndarray:
    """Root-normalised orientation histograms of a vector field in the cells around each track."""
    height, width, _ = fields[0].shape
    rows, columns = height // BLOCK_PX + 1, width // BLOCK_PX + 1
    block = (np.arange(height) // BLOCK_PX)[:, None] * columns + np.arange(width) // BLOCK_PX
    blocks = (orientation_histograms(field, block, rows * columns) for field in fields)
    cells = np.stack([cv2.blur(sums.reshape(rows, columns, -1), (2, 2)) for sums in blocks])

    centres = (tracks.points / BLOCK_PX).round().astype(int)[:, :, None]
    around = (centres + np.array([(-1, -1), (1, -1), (-1, 1), (1, 1)])).clip(
        0, (columns - 1, rows - 1)
    )
    index = (tracks.times[..., None] * rows + around[..., 1]) * columns + around[..., 0]
    along = cells.reshape(-1, ORIENTATIONS).take(index, axis=0)
    spans = [span.sum(axis=1) for span in np.array_split(along, SPANS, axis=1)]
    pooled = np.hstack(spans).reshape(len(along), -1).clip(0)
    return np.sqrt(pooled / (pooled.sum(axis=1, keepdims=True) + 1e-6))
