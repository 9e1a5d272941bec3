"""When the ball is at the basket, by the shipped detector: for shots too short to show a flight."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from whodunk.basketball.alignment.spots import LINES, STEP_S, Spots
from whodunk.basketball.alignment.windows import Window
from whodunk.core.boxes import centres
from whodunk.io.video.read import Video

if TYPE_CHECKING:
    from whodunk.vision.detection.detector import Detector

EVERY_S = 0.2  # of game time, between the frames looked at
SPREAD_S = 0.15
NEAR = 0.06  # of the picture's height, from ball to basket
FAINT = 0.003  # a closeness that says nothing


def weigh_by_rim(
    video: Video, window: Window, spots: Sequence[Spots], flight_s: float, speed: float
) -> Window:
    """Reweigh the window's moments by how near the ball is to the rim `flight_s` later."""
    arrivals_s = window.times_s + flight_s / speed
    looks_s = np.unique(np.round(arrivals_s * speed / EVERY_S)) * EVERY_S / speed
    closeness = np.array([_closeness(video, time_s, spots, STEP_S / speed) for time_s in looks_s])
    nearby = np.exp(-(((arrivals_s[:, None] - looks_s) * speed / SPREAD_S) ** 2) / 2)
    probabilities = window.probabilities * (FAINT + nearby @ closeness / nearby.sum(axis=1))
    return Window(window.steps, probabilities * window.probabilities.sum() / probabilities.sum())


def _closeness(video: Video, time_s: float, spots: Sequence[Spots], within_s: float) -> float:
    near = [(part, np.abs(part.times_s - time_s) < within_s) for part in spots]
    points = np.concatenate([part.points[rows, :, :2] for part, rows in near])
    weights = np.concatenate([part.weights[rows] for part, rows in near])
    if not weights.any() or not len(rims := _detector()([video.at(time_s).rgb(LINES)])[0].rims):
        return 0.0
    apart = np.linalg.norm(points - centres(rims[0, :4]), axis=-1) / LINES
    return float((weights * np.exp(-((apart / NEAR) ** 2) / 2)).max())


@cache
def _detector() -> "Detector":
    """Always the shipped one, whatever the study trains."""
    from whodunk.vision.detection.load import load_detector
    from whodunk.vision.detection.settings import DetectSettings

    return load_detector(DetectSettings())
