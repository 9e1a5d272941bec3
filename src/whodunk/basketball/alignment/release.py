"""Choosing the releases: windows weighed by the picture, for shots that keep their order."""

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.stats import norm

from whodunk.basketball.alignment.windows import FREE_THROW, STEP_S, Window
from whodunk.basketball.classes import SHOTS

if TYPE_CHECKING:
    from whodunk.basketball.shots.finder import Shot

FLIGHT_S = {"dunk": 0.15, "layup": 0.7, "two-point": 1.1, "three-point": 1.4, FREE_THROW: 1.1}
UNSEEN = 0.15  # the chance that the shot finder overlooks a shot that is in view
SURE_ODDS, STEEPNESS = 1500, 2  # of a release at a sure peak, and how they fall with confidence
CLEAR_ODDS = 60  # for each second, from which a release counts as seen
ERROR_S = 0.1  # of a peak's time
WRONG_CLASS = 0.3  # what is left of a peak's odds if it looks nothing like the logged class
NEAR_S = 0.4  # a clip holds a release that is this near to the one chosen
MIN_DOUBT = 1e-3  # that a shot is in the video, and in the order logged


class Release(NamedTuple):
    time_s: float
    confidence: float  # that the true release is near
    presence: float  # that it is in the video at all
    seen: bool  # by the shot finder


def choose_releases(
    actions: Sequence[str], windows: Sequence[Window], peaks: Sequence["Shot"], speed: float
) -> list[Release]:
    """The releases of successive shots of one video."""
    first = min(window.steps[0] for window in windows)
    times_s = np.arange(first, max(window.steps[-1] for window in windows) + 1) * STEP_S
    weights, own_odds = np.zeros((2, len(windows), len(times_s)))
    for i, (action, window) in enumerate(zip(actions, windows, strict=True)):
        own_odds[i] = _odds(action, peaks, times_s, speed)
        weights[i, window.steps - first] = window.probabilities
        weights[i] *= UNSEEN + (1 - UNSEEN) * own_odds[i]
    outside = np.array([max(1 - window.probabilities.sum(), MIN_DOUBT) for window in windows])
    waits = [0] + [round(_wait_s(*pair) / speed / STEP_S) for pair in itertools.pairwise(actions)]
    near = round(NEAR_S / STEP_S)
    releases = []
    for i, probabilities in enumerate(in_order(weights, outside, waits)):
        best = int(np.convolve(probabilities, np.hanning(2 * near + 1))[near:-near].argmax())
        around = slice(max(best - near, 0), best + near + 1)
        seen, presence = own_odds[i, best] > CLEAR_ODDS, probabilities.sum()
        if not seen:  # faint evidence is everywhere: it cannot bring a shot into the video
            hidden = UNSEEN * (1 - outside[i])
            presence = min(presence, hidden / (hidden + outside[i]))
        releases.append(Release(times_s[best], probabilities[around].sum(), presence, seen))
    return releases


def in_order(weights: np.ndarray, outside: np.ndarray, waits: Sequence[int]) -> np.ndarray:
    """Each shot's chance at each moment, given that shots come in order (forward-backward).

    Shot i takes moment t with weight `weights[i, t]`, or none with `outside[i]`, and it comes
    at least `waits[i]` moments after those before it.
    """
    scale = weights.sum(axis=1) + outside
    weights, outside = weights / scale[:, None], outside / scale
    moments = np.arange(weights.shape[1])
    # State s: the last shot so far took moment s - 1, or, at 0, there was none.
    allowed = [np.maximum(moments - wait + 1, 0) for wait in waits]
    forward, arrivals = np.r_[1.0, np.zeros(len(moments))], []
    for row, skip, latest in zip(weights, outside, allowed, strict=True):
        arrivals.append(row * forward.cumsum()[latest])
        forward = skip * forward + np.r_[0, arrivals[-1]]
    backward, probabilities = np.ones_like(forward), np.zeros_like(weights)
    for i in reversed(range(len(weights))):
        probabilities[i] = arrivals[i] * backward[1:]
        onward = np.bincount(allowed[i], weights[i] * backward[1:], len(backward))
        backward = outside[i] * backward + onward[::-1].cumsum()[::-1]
    return probabilities / forward.sum()


def _wait_s(action: str, following: str) -> float:
    """The least time between two releases."""
    return 4.0 if following == FREE_THROW else FLIGHT_S[action] + 0.4


def _odds(action: str, peaks: Sequence["Shot"], times_s: np.ndarray, speed: float) -> np.ndarray:
    """Of the release of such a shot at each time."""
    total = np.zeros(len(times_s))
    for peak in peaks:
        likeness = WRONG_CLASS + (1 - WRONG_CLASS) * peak.actions[SHOTS.index(action)]
        density = norm.pdf((times_s - peak.time_s) * speed, 0, ERROR_S)
        total += density * SURE_ODDS * peak.confidence**STEEPNESS * likeness
    return total
