"""Choosing the releases: windows weighed by the picture, for shots that keep their order."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import norm

from whodunk.basketball.alignment.flights import Flight
from whodunk.basketball.alignment.windows import FREE_THROW, STEP_S, Window

FLIGHT_S = {"dunk": 0.15, "layup": 0.7, "two-point": 1.1, "three-point": 1.4, FREE_THROW: 1.1}
AT_THE_RIM = ("dunk", "layup")
# The chance that a shot in view shows no flight: arms and the rim hide a short one.
UNSEEN = dict.fromkeys(FLIGHT_S, 0.15) | dict.fromkeys(AT_THE_RIM, 0.5)
BOUNCE_RISE_S = 0.3  # the most that a ball rises off the rim
CHANCE_STRENGTH, CLEAR_STRENGTH = 0.2, 0.6  # what limbs reach, and what only a ball does
STRENGTH_SCALE = 0.055  # makes the odds e times higher
CLEAR_ODDS = 30
START_ERROR_S, FLIGHT_ERROR_S = 0.1, 0.25
NEAR_S = 0.4  # a clip holds a release that is this near to the one chosen
MIN_DOUBT = 1e-3  # that a shot is in the video, and in the order logged


class Release(NamedTuple):
    time_s: float
    confidence: float  # that the true release is near
    presence: float  # that it is in the video at all
    seen: bool  # a flight starts here


def choose_releases(
    actions: Sequence[str], windows: Sequence[Window], flights: Sequence[Flight], speed: float
) -> list[Release]:
    """The releases of successive shots of one video."""
    first = min(window.steps[0] for window in windows)
    times_s = np.arange(first, max(window.steps[-1] for window in windows) + 1) * STEP_S
    weights, own_odds = np.zeros((2, len(windows), len(times_s)))
    for i, (action, window) in enumerate(zip(actions, windows, strict=True)):
        own_odds[i], later_odds = _evidence(action, flights, times_s * speed)
        weights[i, window.steps - first] = window.probabilities
        weights[i] *= (UNSEEN[action] + (1 - UNSEEN[action]) * own_odds[i]) * later_odds
    outside = np.array([max(1 - window.probabilities.sum(), MIN_DOUBT) for window in windows])
    waits = [0] + [round(_wait_s(*pair) / speed / STEP_S) for pair in itertools.pairwise(actions)]
    near = round(NEAR_S / STEP_S)
    releases = []
    for i, probabilities in enumerate(in_order(weights, outside, waits)):
        best = int(np.convolve(probabilities, np.hanning(2 * near + 1))[near:-near].argmax())
        around = slice(max(best - near, 0), best + near + 1)
        seen, presence = own_odds[i, best] > CLEAR_ODDS, probabilities.sum()
        if not seen:  # faint evidence is everywhere: it cannot bring a shot into the video
            hidden = UNSEEN[actions[i]] * (1 - outside[i])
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


def _evidence(
    action: str, flights: Sequence[Flight], times_s: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The odds of a release at each time: by the shot's own flight, and by the drop after it."""

    def odds(moments_s: list[tuple[float, Flight]], spread_s: float) -> np.ndarray:
        total = np.zeros(len(times_s))
        for moment_s, flight in moments_s:
            excess = min(flight.strength, CLEAR_STRENGTH) - CHANCE_STRENGTH
            total += norm.pdf(times_s, moment_s, spread_s) * np.exp(excess / STRENGTH_SCALE)
        return total

    if action == "dunk":  # the ball is carried to the top
        tops = [(f.start_s + max(f.rise_s, 0), f) for f in flights]
        return odds(tops, FLIGHT_ERROR_S), np.ones(len(times_s))
    rises = [(f.start_s, f) for f in flights if f.rise_s > 0.1]
    drops = [(f.start_s - FLIGHT_S[action], f) for f in flights if f.rise_s < BOUNCE_RISE_S]
    return odds(rises, START_ERROR_S), np.sqrt(1 + odds(drops, FLIGHT_ERROR_S))
