"""Following candidates from frame to frame."""

import cv2
import numpy as np

from whodunk.core.boxes import centres, sizes
from whodunk.grounding.framefile import DEFAULT_INTERVAL_S

MAX_LINK_COST = 12.0  # what it costs to change person, as a path must at a cut
# The typical change of one person. Each costs 1.
STEP_PER_S = 1.35  # body heights in a second of play
GROWTH_PER_S = 1.35  # log of the box's height
RECOLOURING = 6.0  # 8-bit Lab, between any two frames


def kit_colours(pictures: list[np.ndarray], boxes: np.ndarray) -> np.ndarray:
    """[T, K, 9]: the quartiles in Lab of the middle of each box, which tell the teams apart."""
    across, down = np.meshgrid(np.linspace(0.25, 0.75, 8), np.linspace(0.2, 0.7, 16))
    colours = []
    for picture, found in zip(pictures, boxes, strict=True):
        points = found[:, None, :2] + sizes(found)[:, None] * np.c_[across.ravel(), down.ravel()]
        x, y = np.clip(points, 0, np.subtract(picture.shape[1::-1], 1)).astype(int).T
        lab = cv2.cvtColor(picture[y, x], cv2.COLOR_RGB2Lab)
        colours.append(np.hstack(list(np.percentile(lab, [25, 50, 75], axis=0))))
    return np.array(colours)


def link_costs(
    boxes: np.ndarray,
    mask: np.ndarray,
    pictures: list[np.ndarray],
    interval_s: float = DEFAULT_INTERVAL_S,
) -> np.ndarray:
    """[T - 1, K, K]: how unlikely it is that two boxes `interval_s` apart are one person."""
    middle, height, colours = centres(boxes), heights(boxes), kit_colours(pictures, boxes)
    step = np.linalg.norm(middle[1:, None] - middle[:-1, :, None], axis=-1)
    costs = step / np.sqrt(height[1:, None] * height[:-1, :, None]) / (STEP_PER_S * interval_s)
    costs += np.abs(np.log(height[1:, None] / height[:-1, :, None])) / (GROWTH_PER_S * interval_s)
    costs += np.abs(colours[1:, None] - colours[:-1, :, None]).mean(-1) / RECOLOURING
    both = mask[1:, None] & mask[:-1, :, None]
    return np.where(both, np.minimum(costs, MAX_LINK_COST), MAX_LINK_COST).astype(np.float32)


def transitions(costs: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """[T - 1, K, K]: the chance that each candidate goes on as each of the next frame's.

    Sinkhorn's scaling gives everybody one successor. Raw costs would favour who stands still.
    """
    probabilities = np.exp(-costs) * (mask[:-1, :, None] & mask[1:, None])
    for _ in range(20):
        for axis in (1, 2):
            probabilities /= np.maximum(probabilities.sum(axis, keepdims=True), 1e-20)
    return probabilities


def along_tracks(values: np.ndarray, weights: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """[T, K]: the sum over all frames of `weights` [T] times each person's `values` [T, K]."""
    own = values * weights[:, None]
    earlier, later = np.zeros_like(own), np.zeros_like(own)
    for t, step in enumerate(probabilities):
        earlier[t + 1] = (earlier[t] + own[t]) @ step / np.maximum(step.sum(0), 1e-20)
    for t in reversed(range(len(probabilities))):
        later[t] = probabilities[t] @ (later[t + 1] + own[t + 1])
    return earlier + own + later


def follow(links: np.ndarray) -> np.ndarray:
    """[T, K, T]: which candidate each one is in every frame of the clip, or -1 once it is lost."""
    count, slots = len(links) + 1, links.shape[1]
    same = np.full((count, slots, count), -1)
    same[np.arange(count), :, np.arange(count)] = np.arange(slots)
    for t, costs in enumerate(links):
        before = np.where(costs.min(0) < MAX_LINK_COST, costs.argmin(0), -1)
        same[t + 1, :, : t + 1] = np.where(before[:, None] < 0, -1, same[t, before, : t + 1])
    for t in reversed(range(count - 1)):
        after = np.where(links[t].min(1) < MAX_LINK_COST, links[t].argmin(1), -1)
        same[t, :, t + 1 :] = np.where(after[:, None] < 0, -1, same[t + 1, after, t + 1 :])
    return same


def heights(boxes: np.ndarray) -> np.ndarray:
    return np.maximum(sizes(boxes)[..., 1], 1)
