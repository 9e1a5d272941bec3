"""Following candidates from frame to frame, with the camera's motion taken out."""

from itertools import pairwise

import cv2
import numpy as np

from whodunk.boxes import centres, sizes

MOST_LINK_COST = 6.0  # what a path pays to change person, as it must at a cut
STEP_SPREAD = 0.2  # of a person's move in body heights, and of the log of the box's growth
_GREY_PX = (192, 108)


def camera_path(pictures: list[np.ndarray]) -> np.ndarray:
    """[T, 2]: how far the background has moved since the first frame, in pixels."""
    small = [cv2.resize(p, _GREY_PX, interpolation=cv2.INTER_AREA).mean(2) for p in pictures]
    shifts = [cv2.phaseCorrelate(a, b) for a, b in pairwise(small)]
    steps = [(0.0, 0.0), *(shift if peak > 0.1 else (0.0, 0.0) for shift, peak in shifts)]
    return np.cumsum(steps, 0) * np.divide(pictures[0].shape[1::-1], _GREY_PX)


def link_costs(steady: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """[T - 1, K, K]: how unlikely it is that two boxes in a row are one person."""
    middle, height = centres(steady), heights(steady)
    step = np.linalg.norm(middle[1:, None] - middle[:-1, :, None], axis=-1)
    moved = step / np.sqrt(height[1:, None] * height[:-1, :, None])
    grown = np.log(height[1:, None] / height[:-1, :, None])
    costs = np.minimum((moved**2 + grown**2) / (2 * STEP_SPREAD**2), MOST_LINK_COST)
    return np.where(mask[1:, None] & mask[:-1, :, None], costs, MOST_LINK_COST).astype(np.float32)


def follow(links: np.ndarray) -> np.ndarray:
    """[T, K, T]: which candidate each one is in every frame of the clip, or -1 once it is lost."""
    count, slots = len(links) + 1, links.shape[1]
    same = np.full((count, slots, count), -1)
    same[np.arange(count), :, np.arange(count)] = np.arange(slots)
    for t, costs in enumerate(links):
        before = np.where(costs.min(0) < MOST_LINK_COST, costs.argmin(0), -1)
        same[t + 1, :, : t + 1] = np.where(before[:, None] < 0, -1, same[t, before, : t + 1])
    for t in reversed(range(count - 1)):
        after = np.where(links[t].min(1) < MOST_LINK_COST, links[t].argmin(1), -1)
        same[t, :, t + 1 :] = np.where(after[:, None] < 0, -1, same[t + 1, after, t + 1 :])
    return same


def heights(boxes: np.ndarray) -> np.ndarray:
    return np.maximum(sizes(boxes)[..., 1], 1)
