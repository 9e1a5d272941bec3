"""The predictions that someone asks for, such as all threes by one player."""

import difflib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from whodunk.errors import UserError
from whodunk.io.csvfile import read_csv

MAX_NAMES_SHOWN = 10


def read_predictions(results: Path) -> pd.DataFrame:
    path = results / "predictions.csv"
    if not path.exists():
        raise UserError(f"There is no {path} yet. Make it with `whodunk run`.")
    return read_csv(path)


def select(rows: pd.DataFrame, wanted: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """The rows that have one of the wanted names in each column.

    A name may be typed without accents, or in part, as long as only one fits.
    """
    meant = {
        column: [_meant(text, column, rows[column]) for text in texts]
        for column, texts in wanted.items()
    }
    for column, names in meant.items():
        rows = rows[rows[column].isin(names)]
    if rows.empty:
        asked = " and ".join(f"{column} {' or '.join(names)}" for column, names in meant.items())
        raise UserError(f"No clip has {asked}. Leave out a filter.")
    return rows


def only_made(rows: pd.DataFrame, results: Path) -> pd.DataFrame:
    """Only a play-by-play says whether a shot went in."""
    logged = {game: results / f"plays/{game}.csv" for game in set(rows.game[rows.play_id != ""])}
    shots = {game: read_csv(path) for game, path in logged.items() if path.exists()}
    made = {(game, play) for game, its in shots.items() for play in its.play_id[its.made]}
    rows = rows[[key in made for key in zip(rows.game, rows.play_id, strict=True)]]
    if rows.empty:
        raise UserError("The play-by-play lists none of these shots as made. Leave out --made.")
    return rows


def _meant(text: str, column: str, values: pd.Series) -> str:
    names, key = sorted(set(values) - {""}), _key(text)
    fitting = (
        [name for name in names if name == text]
        or [name for name in names if _key(name) == key]
        or [name for name in names if key in _key(name)]
    )
    if len(fitting) == 1:
        return str(fitting[0])
    fault = "fits several" if fitting else "fits none"
    offered = fitting or difflib.get_close_matches(text, names) or names
    advice = f"Choose from: {', '.join(offered[:MAX_NAMES_SHOWN])}" if names else "Leave it out"
    raise UserError(f"--{column} {text!r} {fault}. {advice}.")


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())
