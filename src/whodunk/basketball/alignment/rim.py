"""When the ball is at the basket, by the shipped detector: for shots too short to show a flight."""

from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from whodunk.basketball.alignment.windows import Window
from whodunk.io.video.read import Video

if TYPE_CHECKING:
    from whodunk.vision.detection.detector import Detections, Detector

EVERY_S = 0.2  # of game time, between the frames looked at
SPREAD_S = 0.15
NEAR = 0.06  # of the picture's height, from ball to basket
FAINT = 0.003  # a closeness that says nothing


def weigh_by_rim(video: Video, window: Window, flight_s: float, speed: float) -> Window:
    """The window's chance, moved to `flight_s` before the moments with a ball at the basket."""
    arrivals_s = window.times_s + flight_s / speed
    looks_s = np.unique(np.round(arrivals_s * speed / EVERY_S)) * EVERY_S / speed
    found = (_detector()([video.at(time_s).rgb()])[0] for time_s in looks_s)
    closeness = [_closeness(each, video.height) for each in found] * (looks_s < video.duration_s)
    nearby = np.exp(-(((arrivals_s[:, None] - looks_s) * speed / SPREAD_S) ** 2) / 2)
    probabilities = window.probabilities * (FAINT + nearby @ closeness / nearby.sum(axis=1))
    return Window(window.steps, probabilities * window.probabilities.sum() / probabilities.sum())


def _closeness(found: "Detections", height: int) -> float:
    if not len(found.balls) or not len(found.baskets):
        return 0.0
    apart = np.linalg.norm(found.balls[:, :2] - found.baskets[0, :2], axis=1) / height
    return float((found.balls[:, 2] * np.exp(-((apart / NEAR) ** 2) / 2)).max())


@cache
def _detector() -> "Detector":
    """Always the shipped one, whatever the study trains. Only here does alignment import torch."""
    from whodunk.vision.detection.load import load_detector
    from whodunk.vision.detection.settings import DetectSettings

    return load_detector(DetectSettings())
