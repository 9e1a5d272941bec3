"""The ball and the rim, smoothed over time."""

import numpy as np

from whodunk.core.boxes import centres, transform
from whodunk.vision.tracks import Tracks

RIM_SPREAD_S = 0.3


def rim_centres(tracks: Tracks) -> np.ndarray:
    """[N, 2]. The rim stands still, so the surest sightings correct the others."""
    rims = tracks.seen.rims
    return in_arena(tracks, np.c_[centres(rims[:, :4]), rims[:, 4] ** 4], RIM_SPREAD_S)


def in_arena(tracks: Tracks, points: np.ndarray, spread_s: float) -> np.ndarray:
    """Scored points [N, 3], averaged over time with the camera's motion removed."""
    cameras = tracks.seen.cameras
    steady = transform(points[:, :2], np.linalg.inv(cameras))
    return transform(average(tracks, steady, points[:, 2], spread_s), cameras)


def average(tracks: Tracks, values: np.ndarray, weights: np.ndarray, spread_s: float) -> np.ndarray:
    """Smooth [N, C] within each take. The kernel's long tail fills gaps from both sides."""
    times_s, takes = tracks.seen.play_s, tracks.seen.takes
    kernel = (1 + ((times_s[:, None] - times_s) / spread_s) ** 2) ** -2
    kernel *= (takes[:, None] == takes) * (weights + 1e-12)
    return np.asarray(kernel @ values / kernel.sum(1, keepdims=True))
