"""One game's log, whichever format it came in.

The field names and paths are those of ESPN's summary API; other formats are converted to them.
"""

import re
from typing import Annotated, Any, Literal

from pydantic import (
    AliasChoices,
    AliasPath,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    OnErrorOmit,
    ValidationError,
)
from pydantic.functional_validators import BeforeValidator, WrapValidator

SHOT_VERB = re.compile(r" (makes|misses|made|missed|blocks)\b")


def parse_clock(shown: object) -> float:
    """Seconds left, from ESPN's `11:44`, `0:58` or `53.1`."""
    match = re.fullmatch(r"(?:(\d{1,2}):)?([0-5]?\d(?:\.\d+)?)", str(shown).strip())
    if not match:
        raise ValueError(f"{shown!r} is not a game clock")
    return 60 * int(match[1] or 0) + float(match[2])


def _none_if_invalid(value: object, validate: Any) -> Any:
    try:
        return validate(value)
    except ValidationError:
        return None


def _at(key: str, *path: str | int, **options: Any) -> Any:
    return Field(validation_alias=AliasPath(key, *path), **options)


# Hints that a shot can do without: a damaged one counts as absent.
Hint = WrapValidator(_none_if_invalid)
Text = Annotated[
    str, BeforeValidator(lambda text: " ".join(str("" if text is None else text).split()))
]
Score = Annotated[Annotated[int, Field(ge=0, lt=1000)] | None, Hint]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)


class Team(Record):
    id: str
    abbreviation: Text = Field(validation_alias=AliasChoices("abbreviation", "id"))
    full_name: Text = _at("displayName", default="")
    short_name: Text = _at("shortDisplayName", default="")
    name: Text = ""
    location: Text = ""


class Competitor(Record):
    team: Team
    side: Literal["home", "away"] = _at("homeAway")
    score: Score = None


class Competition(Record):
    """Who plays and whether it is over: the header of a summary, or an entry of a schedule."""

    competitors: list[Competitor] = Field(min_length=2, max_length=2)
    status: str = _at("status", "type", "name", default="")

    @property
    def final(self) -> bool:
        return self.status.startswith("STATUS_FINAL")

    def side(self, side: str) -> Competitor:
        first, second = self.competitors
        return first if first.side == side else second


class Shot(Record):
    id: str = Field(min_length=1)
    period: int = _at("period", "number", ge=1, le=20)
    clock_s: Annotated[float, BeforeValidator(parse_clock)] = _at("clock", "displayValue")
    kind: Text = _at("type", "text", default="")
    text: Text = ""
    made: bool = _at("scoringPlay")
    points_attempted: Score = _at("pointsAttempted", default=None)
    score_value: Score = _at("scoreValue", default=None)
    team_id: Text = _at("team", "id", default="")
    athlete_id: Text = _at("participants", 0, "athlete", "id", default="")
    x_ft: Annotated[float | None, Hint] = _at("coordinate", "x", default=None)
    y_ft: Annotated[float | None, Hint] = _at("coordinate", "y", default=None)
    home_score: Score = _at("homeScore", default=None)
    away_score: Score = _at("awayScore", default=None)
    wallclock: Annotated[AwareDatetime | None, Hint] = None


class Progress(Record):
    """What any play, shot or not, says about how far the log goes."""

    kind: Text = _at("type", "text", default="")
    home_score: Score = _at("homeScore", default=None)
    away_score: Score = _at("awayScore", default=None)


class Athlete(Record):
    id: str = _at("athlete", "id")
    name: Text = _at("athlete", "displayName")
    number: Text = _at("athlete", "jersey", default="")  # text, since 00 is not 0


class Roster(Record):
    athletes: list[OnErrorOmit[Athlete]] = _at("statistics", 0, "athletes")


class Statistic(Record):
    name: str
    shown: str = _at("displayValue")


class TeamTotals(Record):
    team_id: str = _at("team", "id")
    statistics: list[OnErrorOmit[Statistic]]


class Game(Record):
    """An excerpt of plays alone has no `competition`, and few replies have everything else."""

    id: str = _at("header", "id", default="")
    league: Text = _at("header", "league", "slug", default="")
    competition: Competition | None = _at("header", "competitions", 0, default=None)
    periods: Score = _at("format", "regulation", "periods", default=None)
    rosters: list[OnErrorOmit[Roster]] = _at("boxscore", "players", default=[])
    totals: list[OnErrorOmit[TeamTotals]] = _at("boxscore", "teams", default=[])
    progress: list[Progress] = _at("plays")
    shots: list[Shot]

    @property
    def teams(self) -> list[Team]:
        return [side.team for side in self.competition.competitors] if self.competition else []

    @property
    def regulation_periods(self) -> int:
        return self.periods or (2 if self.league == "mens-college-basketball" else 4)

    @property
    def reaches_the_end(self) -> bool:
        """Whether the log goes on to the final whistle, or at least to the final score."""
        if any(play.kind == "End Game" for play in self.progress):
            return True
        if self.competition is None:
            return False
        final = (self.competition.side("home").score, self.competition.side("away").score)
        return None not in final and any(
            (play.home_score, play.away_score) == final for play in self.progress
        )
