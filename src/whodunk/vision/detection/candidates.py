"""The K people in each frame of a clip who may be the actor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from whodunk.core.boxes import iou
from whodunk.vision.detection.detector import Detections
from whodunk.vision.detection.neighbours import follow_ball, recover_misses
from whodunk.vision.detection.settings import DetectSettings

SAME_PERSON_IOU = 0.7  # players in a tangle overlap nearly as much
SIGHTINGS = 16
FAINT = 0.1  # a lower score does not earn even a spare place


@dataclass(frozen=True)
class Candidates:
    """Best first in each frame. Padding is zero, and false in `mask`."""

    boxes: np.ndarray  # [T, K, 4]
    scores: np.ndarray  # [T, K]
    mask: np.ndarray  # [T, K]
    ball: np.ndarray  # [T, 3]: x, y and score, which is 0 where it was not found
    basket: np.ndarray  # [T, 3]
    balls: np.ndarray  # [T, SIGHTINGS, 3]: everything that looks like the ball


def find_candidates(
    detector: Callable[[Sequence[np.ndarray]], list[Detections]],
    frames: Sequence[np.ndarray],
    settings: DetectSettings,
    interval_s: float = 1 / 9,
) -> Candidates:
    """`frames` are the RGB pictures of one clip, `interval_s` of play apart, or a single one."""
    return choose_candidates(detector(frames), settings.candidates, interval_s)


def choose_candidates(
    clip: Sequence[Detections], most: int, interval_s: float = 1 / 9
) -> Candidates:
    boxes = np.zeros((len(clip), most, 4), np.float32)
    scores = np.zeros((len(clip), most), np.float32)
    balls = np.zeros((len(clip), SIGHTINGS, 3), np.float32)
    for t, found in enumerate(recover_misses(clip, interval_s)):
        balls[t, : len(clip[t].balls)] = clip[t].balls[:SIGHTINGS]
        kept = [i for i in distinct(found.boxes, found.scores) if found.scores[i] > FAINT][:most]
        boxes[t, : len(kept)], scores[t, : len(kept)] = found.boxes[kept], found.scores[kept]
    baskets = [found.baskets[0] if len(found.baskets) else (0, 0, 0) for found in clip]
    ball = follow_ball(clip, interval_s)
    return Candidates(boxes, scores, scores > 0, ball, np.array(baskets, np.float32), balls)


def distinct(boxes: np.ndarray, scores: np.ndarray) -> list[int]:
    """The best box of each person, best first."""
    same = iou(boxes[:, None], boxes) > SAME_PERSON_IOU
    kept: list[int] = []
    for index in np.argsort(-scores, kind="stable").tolist():
        if not same[index, kept].any():
            kept.append(index)
    return kept
