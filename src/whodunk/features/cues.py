"""What a crop cannot show: where a candidate is, how it moves, and how near the ball.

Lengths are in body heights and nothing tells left from right, so a cue means the same in any
broadcast.
"""

import numpy as np

from whodunk.boxes import centres, sizes
from whodunk.detect.candidates import Candidates
from whodunk.features.motion import camera_path, follow, heights, link_costs

CUES = (
    *("confidence", "off_centre", "tall", "slim", "crowding"),
    *("stretching", "rising", "speed"),
    *("ball_held", "ball_overhead", "ball_held_earlier", "near_basket"),
)
START = {"ball_held": 0.3, "ball_held_earlier": 0.3}  # the actor score before any training


def cues_and_links(
    candidates: Candidates, pictures: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """[T, K, len(CUES)], and the costs of `link_costs`."""
    steady = candidates.boxes - np.tile(camera_path(pictures), 2)[:, None]
    links = link_costs(steady, candidates.mask)
    same = follow(links)
    found = _geometry(candidates, pictures[0].shape[1]) | _motion(steady, same)
    found |= _ball_and_basket(candidates, same)
    cues = np.stack([found[name] for name in CUES], -1) * candidates.mask[..., None]
    return cues.astype(np.float32), links


def _geometry(candidates: Candidates, width: int) -> dict[str, np.ndarray]:
    middle, height = centres(candidates.boxes), heights(candidates.boxes)
    weights = candidates.scores / np.maximum(candidates.scores.sum(1, keepdims=True), 1e-6)

    def among_others(values: np.ndarray) -> np.ndarray:
        return values - (weights * values).sum(1, keepdims=True)

    apart = np.linalg.norm(middle[:, None] - middle[:, :, None], axis=-1) / height[..., None]
    others = candidates.scores[:, None] * (1 - np.eye(height.shape[1]))
    return {
        "confidence": candidates.scores,
        "off_centre": np.abs(middle[..., 0] / width - 0.5),
        "tall": among_others(np.log(height)),
        "slim": among_others(np.log(height / np.maximum(sizes(candidates.boxes)[..., 0], 1))),
        "crowding": among_others((others * np.exp(-(apart**2))).sum(-1)),
    }


def _motion(steady: np.ndarray, same: np.ndarray) -> dict[str, np.ndarray]:
    """From the first half of the clip to the second."""
    height = heights(steady)
    early = np.arange(len(steady)) < len(steady) / 2

    def change(values: np.ndarray) -> np.ndarray:
        return _track_mean(values, same, ~early, values) - _track_mean(values, same, early, values)

    return {
        "stretching": change(height) / height,
        "rising": -change(steady[..., 1]) / height,
        "speed": np.abs(change(centres(steady)[..., 0])) / height,
    }


def _ball_and_basket(candidates: Candidates, same: np.ndarray) -> dict[str, np.ndarray]:
    boxes, height = candidates.boxes, heights(candidates.boxes)

    def nearness(point: np.ndarray, below_top: float, spread: tuple[float, float]) -> np.ndarray:
        place = np.stack([centres(boxes)[..., 0], boxes[..., 1] + below_top * height], -1)
        offset = (point[:, None, :2] - place) / height[..., None] / spread
        return point[:, 2:] * np.exp(-(offset**2).sum(-1) / 2)

    held = nearness(candidates.ball, 0.15, (0.2, 0.3))
    early = np.arange(len(boxes)) < 2 * len(boxes) / 3  # until the release
    return {
        "ball_held": held,
        "ball_overhead": nearness(candidates.ball, -0.3, (0.4, 0.4)),
        "ball_held_earlier": _track_mean(held, same, early, 0),
        "near_basket": nearness(candidates.basket, -0.4, (0.7, 0.7)),
    }


def _track_mean(
    values: np.ndarray, same: np.ndarray, frames: np.ndarray, otherwise: np.ndarray | float
) -> np.ndarray:
    """[T, K]: the mean of `values` over the chosen frames in which each candidate is followed."""
    counted = (same >= 0) & frames
    total = (values[np.arange(len(values)), same] * counted).sum(-1)
    return np.where(counted.any(-1), total / np.maximum(counted.sum(-1), 1), otherwise)
