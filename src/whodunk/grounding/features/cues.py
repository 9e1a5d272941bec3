"""What a crop cannot show: a person's build and place, and the ball, around the event.

Lengths are in body heights and nothing tells left from right, so a cue means the same in any
broadcast. Most are averaged along the person's track, which tells every frame who had the ball.
"""

import numpy as np

from whodunk.core.boxes import centres, sizes
from whodunk.grounding.features.motion import along_tracks, heights
from whodunk.vision.detection.candidates import Candidates

# For each: how far below the top of the box, within what width and height, and whether before
# the event or at it.
BALL_PLACES = {
    "held": (0.3, (0.25, 0.3), "before"),
    "raised": (0.0, (0.2, 0.2), "at"),
    "overhead": (-0.3, (0.4, 0.4), "at"),
}
BALL_CUES = [f"{seen}_{place}" for seen in ("ball", "any_ball") for place in BALL_PLACES]
CUES = ("confidence", "off_centre", "tall", "stretched", "near_basket", *BALL_CUES)
# The actor score before any training.
START = dict.fromkeys(["confidence", *BALL_CUES], 0.15) | {"stretched": 0.3}
PHASES_S = {"before": (-0.35, 0.15), "at": (0.0, 0.12)}  # middle and spread, from the event


def cues(
    candidates: Candidates, probabilities: np.ndarray, offsets_s: np.ndarray, width: int
) -> np.ndarray:
    """[T, K, len(CUES)]. `offsets_s` are the frames' seconds of play from the event."""
    boxes, height = candidates.boxes, heights(candidates.boxes)
    shares = candidates.scores / np.maximum(candidates.scores.sum(1, keepdims=True), 1e-6)

    def among_others(values: np.ndarray) -> np.ndarray:
        return values - (shares * values).sum(1, keepdims=True)

    def during(phase: str, values: np.ndarray) -> np.ndarray:
        middle_s, spread_s = PHASES_S[phase]
        distance = ((offsets_s - middle_s) / spread_s) ** 2 / 2
        weights = np.exp(distance.min() - distance)
        return along_tracks(values, weights / weights.sum(), probabilities)

    slim = among_others(np.log(height / np.maximum(sizes(boxes)[..., 0], 1)))
    basket = _nearness(boxes, candidates.basket[:, None], -0.4, (0.7, 0.7))
    found = {
        "confidence": np.log(np.maximum(candidates.scores, 0.1)),
        "off_centre": np.abs(centres(boxes)[..., 0] / width - 0.5),
        "tall": among_others(np.log(height)),
        "stretched": during("at", slim),
        "near_basket": during("at", basket),
    }
    # The ball's one likeliest path is sharp but sometimes wrong, and all its sightings hedge that.
    for seen, points in {"ball": candidates.ball[:, None], "any_ball": candidates.balls}.items():
        for place, (below_top, spread, phase) in BALL_PLACES.items():
            found[f"{seen}_{place}"] = during(phase, _nearness(boxes, points, below_top, spread))
    stacked = np.stack([found[name] for name in CUES], -1)
    return (stacked * candidates.mask[..., None]).astype(np.float32)


def _nearness(
    boxes: np.ndarray, points: np.ndarray, below_top: float, spread: tuple[float, float]
) -> np.ndarray:
    """[T, K]: how sure and near the best of `points` [T, M, 3] is to a place on each box."""
    height = heights(boxes)
    place = np.stack([centres(boxes)[..., 0], boxes[..., 1] + below_top * height], -1)
    offset = (points[:, None, :, :2] - place[:, :, None]) / height[..., None, None] / spread
    return (points[:, None, :, 2] * np.exp(-(offset**2).sum(-1) / 2)).max(-1)
