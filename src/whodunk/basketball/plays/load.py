"""Shots from a game id, a URL or a saved file."""

from pathlib import Path

import pandas as pd

from whodunk.basketball.plays.fetch import fetch_game
from whodunk.basketball.plays.parse import read_game
from whodunk.basketball.plays.settings import PlaysSettings
from whodunk.basketball.plays.shots import list_shots
from whodunk.io.sheets.cells import is_game_id


def load_shots(
    source: str,
    team: str | None = None,
    settings: PlaysSettings | None = None,
    refresh: bool = False,
) -> pd.DataFrame:
    """A row a shot in the log's order, of one team if `team` names it."""
    path = Path(source)
    if is_game_id(source):
        path = fetch_game(source, settings or PlaysSettings(), refresh)
    shots = list_shots(read_game(path), source, team)
    return shots[shots["wanted"]].drop(columns="wanted").reset_index(drop=True)
