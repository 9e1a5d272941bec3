"""What a game's script is made of. Places are feet on a court of 94 by 50, the far side at 0."""

import math
from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal, NamedTuple

Spot = tuple[float, float]

LENGTH_FT, WIDTH_FT, RIM_FT = 94.0, 50.0, 10.0
BASKETS: tuple[Spot, Spot] = ((5.25, 25.0), (88.75, 25.0))  # those that home and away attack
PLAYERS = 10  # five of the home team, then five of the away team; two referees follow
POINTS = {"free-throw": 1, "dunk": 2, "layup": 2, "two-point": 2, "three-point": 3}
FLIGHT_S = {"free-throw": 1.0, "dunk": 0.15, "layup": 0.65, "two-point": 1.1, "three-point": 1.3}


class Team(NamedTuple):
    abbreviation: str
    name: str
    colour: tuple[int, int, int]


@dataclass(frozen=True)
class Shot:
    play_id: str
    shooter: int
    action: str
    made: bool
    spot: Spot
    release_s: float
    period: int
    logged_clock_s: float
    logged_s: float  # when the scorer logged it, in the video's time
    score: tuple[int, int]  # home and away, after the shot
    score_shown_s: float
    trip: str = ""  # "1 of 2"

    @property
    def team(self) -> int:
        return self.shooter // 5

    @property
    def landing(self) -> Spot:
        x, y = BASKETS[self.team]
        return (x, y) if self.made else (x + 0.3 * (self.spot[0] - x), y + 5)


@dataclass(frozen=True)
class Scene:
    """A stretch of video in which everybody goes from `origins` to `spots`, and one may shoot."""

    view: Literal["live", "replay", "advert"]
    start_s: float
    end_s: float
    period: int
    clock_s: float  # at the start
    runs_s: float  # how long the clock runs from the start
    team: int  # in attack
    origins: tuple[Spot, ...]
    spots: tuple[Spot, ...]
    ball_from: Spot
    handler: int
    shot: Shot | None = None
    scoreboard: bool = True

    def clock_at(self, time_s: float) -> float:
        return self.clock_s - min(time_s - self.start_s, self.runs_s)


@dataclass(frozen=True)
class Game:
    id: str
    teams: tuple[Team, Team]  # home, away
    periods: int
    period_s: float
    scenes: list[Scene]
    shots: list[Shot]

    @property
    def duration_s(self) -> float:
        return self.scenes[-1].end_s

    def scene_at(self, time_s: float) -> Scene:
        return self.scenes[bisect_right(self.scenes, time_s, key=lambda scene: scene.start_s) - 1]

    def shot_before(self, time_s: float) -> Shot:
        return self.shots[bisect_right(self.shots, time_s, key=lambda shot: shot.release_s) - 1]

    def score_shown_at(self, time_s: float) -> tuple[int, int]:
        count = bisect_right(self.shots, time_s, key=lambda shot: shot.score_shown_s)
        return self.shots[count - 1].score if count else (0, 0)


def show_clock(clock_s: float) -> str:
    """As both the scoreboard and ESPN write it: rounded down, with tenths in the last minute."""
    tenths = math.floor(10 * clock_s + 1e-6)
    return f"{tenths // 600}:{tenths // 10 % 60:02}" if tenths >= 600 else f"{tenths / 10:.1f}"
