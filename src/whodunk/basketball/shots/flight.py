"""What the ball does after a release, which tells the shot's class and its outcome.

The time to the rim parts layups, twos and threes better than any distance in the picture does.
"""

from functools import cached_property

import numpy as np

from whodunk.basketball.shots.smoothing import (
    average,
    in_arena,
    player_height,
    rim_centres,
    velocity,
)
from whodunk.core.boxes import bottom_centres, sizes, transform
from whodunk.vision.tracks import Tracks

MAX_FLIGHT_S = 2.4
MIN_WATCHED_S = 0.4  # after the ball arrives
MIN_RIM_SCORE = 0.2
# In widths of the rim from the middle of its top: how far below, the reach in x and y, and when.
PLACES = {
    "in the net": (1, (0.35, 0.5), (0, 1.2)),
    "bounced up": (-1, (2.5, 1), (0.25, 0.9)),
    "anywhere near": (1, (4, 3), (0.2, 1)),
}
CLASS_SIGNS, OUTCOME_SIGNS = 8, 2 + len(PLACES)
# Gravity is about 5 players' heights a second squared, and a quarter of that at half speed.
SLOW_GRAVITY = 0.2, 2.4
MAX_MISFIT = 0.06  # of a parabola, in players' heights


class Flight:
    def __init__(self, tracks: Tracks, release_s: float) -> None:
        self.tracks, seen = tracks, tracks.seen
        self.after_s, self.sighted = seen.play_s - release_s * seen.speed, tracks.ball[:, 2] > 0
        self.release = int(np.abs(self.after_s).argmin())
        self.unit = player_height(tracks)[self.release, 0]
        rim = np.maximum(average(tracks, sizes(seen.rims[:, :4]), seen.rims[:, 4] ** 4, 0.5), 1)
        from_rim = tracks.ball[:, :2] - rim_centres(tracks)
        self.offsets = (from_rim + rim * [0, 0.5]) / rim[:, :1]
        self.distances = np.hypot(*from_rim.T) / self.unit
        self.falling = velocity(tracks, in_arena(tracks, tracks.ball, 0.02))[:, 1] / self.unit

    @property
    def shows_rim(self) -> bool:
        during = (self.after_s > -0.5) & (self.after_s < MAX_FLIGHT_S)
        return bool((self.tracks.seen.rims[during, 4] > MIN_RIM_SCORE).any())

    @property
    def stays_away(self) -> bool:
        """Whether the ball is watched for a whole flight and never nears the rim, as in a pass."""
        takes = self.tracks.seen.takes
        during = (self.after_s > -0.1) & (self.after_s < 2) & (takes == takes[self.release])
        is_watched = self.after_s[during].max(initial=0) > 1.8 and self.sighted[during].mean() > 0.8
        return bool(
            is_watched and self.shows_rim and self.distances[during & self.sighted].min() > 1
        )

    @property
    def is_slowed(self) -> bool:
        """Whether the ball clearly flies as in a slow replay."""
        end_s = np.nan_to_num(self.descent_s, nan=1.5)
        flying = self.sighted & (self.after_s > 0.1) & (self.after_s < end_s - 0.05)
        if flying.sum() < 8:
            return False
        cameras, times_s = self.tracks.seen.cameras, self.after_s[flying]
        steady = cameras[self.release] @ np.linalg.inv(cameras[flying])
        heights = transform(self.tracks.ball[flying, :2], steady)[:, 1] / self.unit
        parabola = np.polyfit(times_s, heights, 2)
        misfit = np.std(np.polyval(parabola, times_s) - heights)
        return bool(misfit < MAX_MISFIT and SLOW_GRAVITY[0] < 2 * parabola[0] < SLOW_GRAVITY[1])

    @cached_property
    def descent_s(self) -> float:
        return self._first((np.hypot(*self.offsets.T) < 1.5) & (self.falling > 0))

    @cached_property
    def arrival_s(self) -> float:
        return self._first(np.hypot(*self.offsets.T) < 1)

    def class_signs(self) -> np.ndarray:
        """1, and soft steps in the ball's times and the players' pace. What is unseen gives 0."""
        across, below = np.abs(self.offsets[:, 0]), self.offsets[:, 1]
        is_through = (across < 1.5) & (below > 1) & (below < 3) & (self.falling > 0.5)
        steps = [
            *(self._first(self.distances < 0.35) - np.array([0.35, 1.08])) / 0.12,
            *(self.descent_s - np.array([0.15, 0.5, 1])) / 0.12,
            (self._first(is_through & (self.after_s > 0)) - 0.55) / 0.2,
            (np.log(self._pace() + 1e-3) + 1.4) / 0.3,
        ]
        return np.r_[1, np.nan_to_num(np.tanh(steps))]

    def outcome_signs(self) -> np.ndarray:
        """1, the root of the time at each place, and the speed under the net, which brakes it.

        All are 0 if the ball is not seen to arrive.
        """
        since_s = self.after_s - self.arrival_s
        if not since_s[-1] >= MIN_WATCHED_S:
            return np.zeros(OUTCOME_SIGNS)
        frames = [
            np.exp(-np.square((self.offsets - [0, below]) / reach).sum(1) / 2)
            @ (self.sighted & (since_s > start_s) & (since_s < end_s))
            for below, reach, (start_s, end_s) in PLACES.values()
        ]
        is_under = (self.offsets[:, 1] > 0.8) & (self.offsets[:, 1] < 2) & (self.falling > 0)
        speeds = self.falling[is_under & self.sighted & (since_s > 0) & (since_s < 1.3)][:3]
        fall = (min(speeds.mean(), 4) - 1.5) / 2 if len(speeds) else 0
        return np.r_[1, np.sqrt(np.median(np.diff(since_s)) * np.array(frames)), fall]

    def _first(self, where: np.ndarray) -> float:
        """Seconds from the release until the ball is seen there, or NaN."""
        found = where & self.sighted & (self.after_s > -0.1) & (self.after_s < MAX_FLIGHT_S)
        return float(self.after_s[found.argmax()]) if found.any() and self.shows_rim else np.nan

    def _pace(self) -> float:
        """Of the players before the release. They stand still for a free throw."""
        feet = bottom_centres(self.tracks.boxes)
        speeds = np.tanh(np.linalg.norm(velocity(self.tracks, feet), axis=-1) / self.unit)
        weights = self.tracks.scores**2 * ((self.after_s > -1.5) & (self.after_s < 0))
        return float((weights * speeds).sum() / weights.sum()) if weights.any() else np.nan
