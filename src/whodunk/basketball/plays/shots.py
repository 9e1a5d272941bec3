"""The table of a game's shots."""

import logging
import math
import re

import pandas as pd

from whodunk.basketball.plays.boxscore import disagreements
from whodunk.basketball.plays.classify import classify
from whodunk.basketball.plays.game import SHOT_VERB, Athlete, Game, Shot, Team
from whodunk.basketball.plays.teams import find_team
from whodunk.errors import UserError

log = logging.getLogger(__name__)


def list_shots(game: Game, name: str, team: str | None = None) -> pd.DataFrame:
    """Every shot in the log's order; `wanted` is false for those that `team` excludes."""
    if not game.shots:
        raise UserError(f"{name} has no shots. Check the game id, or give them in events.csv.")
    # An excerpt without a header knows its teams only by id.
    teams = game.teams or [
        Team(id=team_id, abbreviation=team_id)
        for team_id in sorted({shot.team_id for shot in game.shots} - {""})
    ]
    abbreviations = {one.id: one.abbreviation for one in teams}
    players = {athlete.id: athlete for roster in game.rosters for athlete in roster.athletes}
    table = pd.DataFrame(
        [_row(shot, game, abbreviations, players) for shot in _without_repeats(game.shots, name)]
    ).astype({"home_score": "Int64", "away_score": "Int64"})
    table["wanted"] = table["team"] == find_team(team, teams, name).abbreviation if team else True

    if game.competition and not game.competition.final:
        log.warning("%s: the game was not over when this was saved; later shots are missing", name)
    for disagreement in disagreements(game, table):
        log.warning("%s: %s", name, disagreement)
    return table


def _without_repeats(shots: list[Shot], name: str) -> list[Shot]:
    """Later stages know a shot by its id, so ids must be unique."""
    by_id: dict[str, Shot] = {}
    for shot in shots:
        if shot.id in by_id:
            log.warning("%s: play %s is listed again; only its first row is kept", name, shot.id)
        by_id.setdefault(shot.id, shot)
    return list(by_id.values())


def _row(
    shot: Shot, game: Game, abbreviations: dict[str, str], players: dict[str, Athlete]
) -> dict[str, object]:
    action, doubt = classify(shot, game.league)
    if abbreviations and shot.team_id not in abbreviations:
        doubt = "by neither team of this game"
    header, shooter = game.competition, players.get(shot.athlete_id)
    return {
        "play_id": shot.id,
        "period": shot.period,
        "clock_s": shot.clock_s,
        "team": abbreviations.get(shot.team_id, ""),
        "player": (shooter and shooter.name) or _shooter_named_in(shot.text),
        "number": shooter.number if shooter else "",
        "action": action,
        "made": shot.made,
        "text": shot.text,
        "uncertain": bool(doubt),
        "doubt": doubt,
        "regulation_periods": game.regulation_periods,
        "home": header.side("home").team.abbreviation if header else "",
        "away": header.side("away").team.abbreviation if header else "",
        "home_score": shot.home_score,
        "away_score": shot.away_score,
        "wallclock_s": shot.wallclock.timestamp() if shot.wallclock else math.nan,
    }


def _shooter_named_in(text: str) -> str:
    """A block names the blocker first: "Kevin Love blocks Draymond Green 's jumper"."""
    verb = SHOT_VERB.search(text)
    if verb is None:
        return ""
    if verb[1] != "blocks":
        return text[: verb.start()]
    blocked = re.match(r" (.+?) ?['\u2019]s?(?: |$)", text[verb.end() :])
    return blocked[1] if blocked else ""
