"""One look at the scoreboard."""

import math
from typing import NamedTuple

FASTEST = 4.0  # playback, in game seconds a second


class Reading(NamedTuple):
    """What one frame shows. All but the time is NaN where it shows no scoreboard."""

    time_s: float
    period: float = math.nan
    clock_s: float = math.nan
    step_s: float = math.nan  # the display shows seconds, or tenths
    left_score: float = math.nan
    right_score: float = math.nan

    @property
    def blind(self) -> bool:
        return math.isnan(self.clock_s)


def could_follow(a: Reading, b: Reading) -> bool:
    """Whether a clock can get from one reading to the other with no cut between."""
    return 0 <= a.clock_s - b.clock_s <= a.step_s + FASTEST * (b.time_s - a.time_s)
