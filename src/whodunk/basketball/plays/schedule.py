"""Finding a team's finished games through ESPN's schedule."""

import logging
import re
from datetime import date, timedelta
from typing import TypeVar

import pandas as pd
from pydantic import AliasPath, AwareDatetime, Field, ValidationError

from whodunk.basketball.plays.client import NotFound, download
from whodunk.basketball.plays.game import Competition, Record, Team
from whodunk.basketball.plays.settings import PlaysSettings
from whodunk.basketball.plays.teams import find_team
from whodunk.errors import UserError

log = logging.getLogger(__name__)

REGULAR_SEASON, PLAYOFFS, PLAY_IN = 2, 3, 5
# Dates are in UTC, where an American evening is already the next day. No game tips off at 08:00.
TO_LOCAL_DAY = timedelta(hours=-8)

Reply = TypeVar("Reply", bound=Record)


class Member(Record):
    team: Team


class League(Record):
    members: list[Member] = Field(validation_alias=AliasPath("sports", 0, "leagues", 0, "teams"))


class Event(Record):
    id: str = Field(pattern=r"^[0-9]+$")
    start: AwareDatetime = Field(validation_alias="date")
    competition: Competition = Field(validation_alias=AliasPath("competitions", 0))

    @property
    def day(self) -> date:
        return (self.start + TO_LOCAL_DAY).date()


class Schedule(Record):
    events: list[Event]


def parse_days(text: str) -> tuple[date, date]:
    """The first and last day of `2016-01-18`, `2016-01`, `2016`, or two of these round `..`."""
    ends = [part.strip() for part in text.split("..", 1)]
    try:
        if not all(re.fullmatch(r"(19|20)\d\d(-\d\d){0,2}", end) for end in ends):
            raise ValueError
        days = pd.Period(ends[0]).start_time.date(), pd.Period(ends[-1]).end_time.date()
    except ValueError:
        raise UserError(
            f"{text!r} is not a date. Write 2016-01-18, 2016-01 or 2016-01-10..2016-02-05."
        ) from None
    if days[0] > days[1]:
        raise UserError(f"{text!r} ends before it starts. Put the earlier date first.")
    return days


def season_of(day: date, league: str) -> int:
    """ESPN names a season after the year in which it ends."""
    # The NBA's 2019-20 season ran until 11 October.
    if league == "wnba" or (league == "nba" and day.year == 2020 and day.month <= 10):
        return day.year
    return day.year + (day.month >= 9)


def find_games(
    team_name: str, league: str, when: int | tuple[date, date], settings: PlaysSettings
) -> pd.DataFrame:
    """Rows for videos.csv: the finished games of a season, or from a first to a last day."""
    api = f"{settings.api_url}/apis/site/v2/sports/basketball/{league}"
    members = _ask(League, f"{api}/teams?limit=1000", settings).members
    team = find_team(team_name, [member.team for member in members], league)
    if isinstance(when, int):
        seasons, (first, last) = range(when, when + 1), (date.min, date.max)
    else:
        first, last = when
        seasons = range(season_of(first, league), season_of(last, league) + 1)
    phases = [REGULAR_SEASON, PLAYOFFS] + [PLAY_IN] * (league == "nba")
    events = {
        event.id: event
        for season in seasons
        for phase in phases
        for event in _events(f"{api}/teams/{team.id}/schedule", season, phase, settings)
        if first <= event.day <= last
    }
    finished = sorted((e for e in events.values() if e.competition.final), key=lambda e: e.start)
    if not finished:
        raise UserError(
            f"{team.full_name or team.abbreviation} finished no game then. Try other dates; "
            "a season is named after the year in which it ends."
        )
    if len(finished) < len(events):
        log.warning("left out %d games that are not final", len(events) - len(finished))
    return pd.DataFrame([_row(event, team, league) for event in finished])


def _events(url: str, season: int, phase: int, settings: PlaysSettings) -> list[Event]:
    try:
        return _ask(Schedule, f"{url}?season={season}&seasontype={phase}", settings).events
    except NotFound:
        if phase == REGULAR_SEASON:
            raise
        return []


def _ask(shape: type[Reply], url: str, settings: PlaysSettings) -> Reply:
    try:
        return shape.model_validate_json(download(url, settings))
    except ValidationError as error:
        raise UserError(
            f"{url}: the reply is not the expected list ({error.errors()[0]['msg']}). "
            "Try again later, or take the game id from the game's URL."
        ) from None


def _row(event: Event, team: Team, league: str) -> dict[str, str]:
    away, home = (event.competition.side(side).team.abbreviation for side in ("away", "home"))
    # The name becomes a file name, and some abbreviations hold `&` or `/`.
    game = re.sub(r"[^A-Za-z0-9-]", "", f"{event.day}-{away}-{home}")
    return {
        "video": f"{game}.mp4",
        "split": "train",
        "game": game,
        # A URL keeps the league, and a spreadsheet cannot round it.
        "plays": f"https://www.espn.com/{league}/game/_/gameId/{event.id}",
        "team": team.abbreviation,
    }
