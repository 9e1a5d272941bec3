"""Checking classified shots against the totals of the box score."""

import re

import pandas as pd

from whodunk.basketball.plays.classify import HEAVE
from whodunk.basketball.plays.game import Game

TOTALS = {
    "fieldGoalsMade-fieldGoalsAttempted": (
        "field goals",
        ["layup", "dunk", "two-point", "three-point"],
    ),
    "threePointFieldGoalsMade-threePointFieldGoalsAttempted": ("threes", ["three-point"]),
    "freeThrowsMade-freeThrowsAttempted": ("free throws", ["free-throw"]),
}


def disagreements(game: Game, shots: pd.DataFrame) -> list[str]:
    """A sentence for each made-attempted total of a team that its shots do not add up to."""
    abbreviations = {team.id: team.abbreviation for team in game.teams}
    shots = shots[shots["doubt"] != HEAVE]  # since 2025-26, the NBA counts only a made one
    found = []
    for totals in game.totals:
        team = abbreviations.get(totals.team_id)
        for statistic in totals.statistics:
            if team and statistic.name in TOTALS and re.fullmatch(r"\d+-\d+", statistic.shown):
                title, actions = TOTALS[statistic.name]
                made = shots.loc[(shots["team"] == team) & shots["action"].isin(actions), "made"]
                counted = f"{made.sum()}-{len(made)}"
                if counted != statistic.shown:
                    found.append(
                        f"{team} {title} are {counted} in the plays "
                        f"but {statistic.shown} in the box score"
                    )
    return found
