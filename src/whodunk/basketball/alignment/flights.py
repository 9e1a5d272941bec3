"""Flights of the ball: spots that follow a parabola under gravity, once the camera is still."""

from dataclasses import dataclass

import numpy as np

from whodunk.basketball.alignment.spots import LINES, Spots

# 9.8 m/s², in pixels, for wide shots that show from 5 to 16 m of height. A close-up has more
# and a slow replay less, so neither holds a flight.
GRAVITIES = LINES * np.geomspace(0.62, 1.8, 6)
SEED_S = 0.27  # between the two spots that propose a parabola
REACH_S = 1.5
TOLERANCE = 0.012 * LINES  # about the ball's radius
MISS = 0.15  # what a frame costs, against the weight of its spot
STRAIGHT = 0.6  # how much of a straight line's fit is held against a parabola
LONGEST_RISE_S = 0.8


@dataclass(frozen=True)
class Flight:
    start_s: float  # video time, times the speed of playback
    rise_s: float  # to the apex; not positive if the ball was only seen to fall
    strength: float  # about the seconds for which a clear ball followed the curve


def find_flights(spots: Spots, speed: float) -> list[Flight]:
    """The distinct flights, strongest first."""
    if len(spots.times_s) < 4:
        return []
    times_s = spots.times_s * speed
    step_s = float(np.median(np.diff(times_s)))
    lag = max(1, round(SEED_S / step_s))
    still = spots.points @ np.linalg.inv(spots.cameras).mT
    found = []
    for first in range(len(times_s) - lag):
        near = np.flatnonzero(np.abs(times_s - times_s[first]) < REACH_S)
        if first + lag <= near[-1]:
            points = still[near] @ spots.cameras[first, :2].T
            seeds = first - near[0], first - near[0] + lag
            found += _best_through(times_s[near], points, spots.weights[near], seeds, step_s)
    flights: list[Flight] = []
    apexes_s: list[float] = []
    for strength, start_s, apex_s in sorted(found, reverse=True):
        if all(abs(apex_s - other_s) > 0.25 for other_s in apexes_s):
            start_s = max(start_s, apex_s - LONGEST_RISE_S)
            flights.append(Flight(start_s, apex_s - start_s, strength))
            apexes_s.append(apex_s)
    return flights


def _best_through(
    times_s: np.ndarray,
    points: np.ndarray,
    weights: np.ndarray,
    seeds: tuple[int, int],
    step_s: float,
) -> list[tuple[float, float, float]]:
    """Strength, start and apex of the best parabola through a spot in each of two frames."""
    i, j = seeds
    t = times_s - times_s[i]
    a, b, kinds = np.nonzero(weights[i, :, None, None] * weights[j, :, None] * GRAVITIES)
    gravity = GRAVITIES[kinds]
    chord = (points[j, b] - points[i, a]) / t[j]
    climb = gravity * t[j] / 2 - chord[:, 1]
    possible = (np.abs(chord[:, 0]) < 0.9 * gravity) & (np.abs(climb) < 0.9 * gravity)
    if not possible.any():
        return []
    a, gravity, chord, climb = a[possible], gravity[possible], chord[possible], climb[possible]
    xs, ys = (points[i, a, k, None] + chord[:, k, None] * t for k in (0, 1))
    across = np.square(xs[..., None] - points[..., 0], dtype=np.float32)

    def best_stretch(ys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The fit and the first frame of each path's best stretch that holds both seeds."""
        off = (across + np.square(ys[..., None] - points[..., 1], dtype=np.float32)) / TOLERANCE**2
        gains = (weights * np.clip(1.3 - off, 0, 1)).max(axis=2) - MISS
        sums = np.pad(gains.cumsum(axis=1) * step_s, [(0, 0), (1, 0)])
        before = sums[:, : i + 1]
        return sums[:, j + 1 :].max(axis=1) - before.min(axis=1), before.argmin(axis=1)

    curved, starts = best_stretch(ys + gravity[:, None] * t * (t - t[j]) / 2)
    strengths = curved - STRAIGHT * best_stretch(ys)[0]  # a walking head fits a short arc too
    best = strengths.argmax()
    return [(strengths[best], times_s[starts[best]], times_s[i] + climb[best] / gravity[best])]
