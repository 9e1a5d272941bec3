"""Foreground tubes: the blobs of the foreground, linked over time."""

import cv2
import numpy as np
from scipy import ndimage

from whodunk.core.boxes import iou
from whodunk.tubes.arrayfile import Arrays
from whodunk.tubes.foreground.model import Foreground
from whodunk.tubes.tube import Tubes

MAX_TUBES = 3
LEVEL = 0.5  # of a frame's strongest cell, at which a blob ends
ZOOM = 2  # lets an edge fall inside a cell
LINK_WEIGHT = 2.0  # of the IoU from one blob to the next, where a frame's heaviest blob counts 1


def foreground_tubes(foreground: Foreground, video: Arrays) -> Tubes:
    """The heaviest and steadiest first. There is at least one, and each spans the video."""
    boxes, masses = zip(*map(_blobs, foreground.strength(video)), strict=True)
    paths: list[list[np.ndarray]] = []
    while len(paths) < MAX_TUBES and max(mass.max() for mass in masses) > 0:
        path = _best_path(boxes, masses)
        paths.append([own[blob] for own, blob in zip(boxes, path, strict=True)])
        for mass, blob in zip(masses, path, strict=True):
            mass[blob] = -LINK_WEIGHT  # a later tube takes it only where there is no other

    count, *extent = video["shape"]
    distinct = np.unique(paths, axis=0, return_index=True)[1]
    looks = np.array(paths)[np.sort(distinct)] * np.tile(extent, 2)
    dense = np.apply_along_axis(lambda c: np.interp(range(count), video["frames"], c), 1, looks)
    return Tubes(dense)


def _blobs(strength: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Boxes [B, 4] in shares of the frame, and masses [B] in shares of the heaviest."""
    strength = cv2.resize(strength, None, fx=ZOOM, fy=ZOOM)
    labels, _ = ndimage.label(strength > LEVEL * strength.max())
    boxes = [[x.start, y.start, x.stop, y.stop] for y, x in ndimage.find_objects(labels)]
    masses = np.bincount(labels.ravel(), strength.ravel())[1:]
    return boxes / np.tile(strength.shape[::-1], 2), masses / masses.max()


def _best_path(boxes: tuple[np.ndarray, ...], masses: tuple[np.ndarray, ...]) -> list[int]:
    """Viterbi's choice of a blob in each frame."""
    value, origins = masses[0], []
    for before, now, mass in zip(boxes, boxes[1:], masses[1:], strict=False):
        arriving = value[:, None] + LINK_WEIGHT * iou(before[:, None], now)
        origins.append(arriving.argmax(0))
        value = arriving.max(0) + mass
    path = [int(value.argmax())]
    for origin in reversed(origins):
        path.append(origin[path[-1]])
    return path[::-1]
