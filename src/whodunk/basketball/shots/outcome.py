"""Whether a shot goes in: logistic regression on where the ball stays once it reaches the rim."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from whodunk.basketball.shots.smoothing import average, rim_centres
from whodunk.core.boxes import sizes
from whodunk.vision.tracks import Tracks

MAX_FLIGHT_S = 2.2
MIN_WATCHED_S = 0.4  # after the ball arrives
# In widths of the rim from the middle of its top: how far below, the reach in x and y, and when.
PLACES = {
    "in the net": (1, (0.35, 0.5), (0, 1.2)),
    "bounced up": (-1, (2.5, 1), (0.25, 0.9)),
    "anywhere near": (1, (4, 3), (0.2, 1)),
}
PRIOR = 0.03


def outcome_signs(tracks: Tracks, release_s: float) -> np.ndarray:
    """1, and the root of the time at each place. All zeros if the ball is not seen to arrive."""
    seen = tracks.seen
    rim = np.maximum(average(tracks, sizes(seen.rims[:, :4]), seen.rims[:, 4] ** 4, 0.5), 1)
    offsets = (tracks.ball[:, :2] - rim_centres(tracks) + rim * [0, 0.5]) / rim[:, :1]
    after_s, sighted = seen.times_s - release_s, tracks.ball[:, 2] > 0
    arrived = sighted & (after_s > -0.1) & (after_s < MAX_FLIGHT_S) & (np.hypot(*offsets.T) < 1)
    since_s = seen.times_s - seen.times_s[arrived.argmax()]
    if not arrived.any() or since_s[-1] < MIN_WATCHED_S:
        return np.zeros(1 + len(PLACES))
    frames = [
        np.exp(-np.square((offsets - [0, below]) / reach).sum(1) / 2)
        @ (sighted & (since_s > start_s) & (since_s < end_s))
        for below, reach, (start_s, end_s) in PLACES.values()
    ]
    return np.r_[1, np.sqrt(np.median(np.diff(since_s)) * np.array(frames))]


def probability_made(signs: np.ndarray, weights: np.ndarray) -> float:
    return float(expit(signs @ weights))


def fit_outcome(signs: np.ndarray, made: np.ndarray) -> np.ndarray:
    def loss(weights: np.ndarray) -> float:
        misfit = np.logaddexp(0, (1 - 2 * made) * (signs @ weights)).sum()
        return float(misfit + PRIOR * weights @ weights)

    return np.asarray(minimize(loss, np.zeros(signs.shape[1])).x)
