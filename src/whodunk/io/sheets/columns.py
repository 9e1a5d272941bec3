"""The columns of each sheet, and its rows as a typed data frame."""

import math
import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError
from whodunk.io.sheets import cells
from whodunk.io.sheets.grid import Grid, read_grid
from whodunk.io.sheets.near_misses import misnamed_columns


@dataclass(frozen=True)
class Column:
    parse: Callable[..., Any]
    dtype: type = str
    default: Any = None  # None makes the column required


TEXT, ID = Column(cells.composed, default=""), Column(cells.identifier, default="")
# What events.csv may say of an event. All of it is carried to the outputs.
DETAILS = {
    "team": TEXT,
    "player": TEXT,
    "number": Column(cells.jersey, default=""),
    "made": Column(cells.outcome, float, math.nan),
    "period": ID,
    "clock": Column(cells.game_clock, default=""),
}
COLUMNS = {
    "videos.csv": {
        "video": Column(str),
        "split": Column(cells.split),
        "game": ID,
        "plays": ID,
        "team": TEXT,
        "action": TEXT,
    },
    "events.csv": {
        "video": Column(str),
        "time_s": Column(cells.seconds, float, math.nan),
        "action": TEXT,
        "play_id": ID,
        "within_s": Column(cells.tolerance, float, math.nan),
        "drop": Column(cells.flag, bool, False),
        **DETAILS,
    },
    "boxes.csv": {
        "video": Column(str),
        "time_s": Column(cells.seconds, float, math.nan),
        "frame": Column(cells.frame_number, float, math.nan),
        **dict.fromkeys(CORNERS, Column(cells.number, float, math.nan)),
        "visible": Column(cells.flag, bool, True),
        "actor": Column(cells.identifier, default="0"),
    },
}


def read_sheet(
    path: Path, problems: list[str], columns: dict[str, Column] | None = None
) -> pd.DataFrame:
    """The good rows, numbered in `row`. What is wrong with the others is added to `problems`."""
    columns = columns or COLUMNS[path.name]
    key = "video" if "video" in columns else next(iter(columns))
    try:
        rows = (
            _parse(path, read_grid(path, key), columns, problems) if os.path.lexists(path) else []
        )
    except UserError as error:
        problems += str(error).splitlines()
        rows = []
    types = {"row": int} | {name: column.dtype for name, column in columns.items()}
    return pd.DataFrame(rows, columns=list(types)).astype(types)


def _parse(
    path: Path, grid: Grid, columns: dict[str, Column], problems: list[str]
) -> list[list[Any]]:
    records = grid.records()
    counts = Counter(grid.columns)
    for name, column in columns.items():
        if counts[name] > 1:
            raise UserError(f"{path} has two columns named `{name}`. Remove one.")
        if not counts[name] and column.default is None:
            raise UserError(f"{path} has no `{name}` column. Add it.")
    needed = [name for name in columns if name not in DETAILS or "play_id" not in columns]
    if misnamed := list(misnamed_columns(needed, [record for _, record in records])):
        raise UserError("\n".join(f"{path}: {fault}" for fault in misnamed))
    parsers = {name: column.parse for name, column in columns.items()}
    decimals = cells.number, cells.seconds, cells.tolerance
    numeric = [name for name, parse in parsers.items() if parse in decimals]
    comma = uses_decimal_comma(grid, [r[n] for _, r in records for n in numeric if n in r])
    parsers |= {name: partial(parsers[name], decimal_comma=comma) for name in numeric}

    rows = []
    for number, record in records:
        row, faults = [number], []
        if "*" in record:
            faults.append(f"has more cells than the header. Quote those holding '{grid.delimiter}'")
        for name, column in columns.items():
            try:
                if "\n" in record.get(name, ""):
                    raise ValueError("runs over several lines. Look for an open quote")
                row.append(parsers[name](record[name]) if name in record else column.default)
            except ValueError as error:
                faults.append(f"{name} {record[name][:60]!r} {error}")
            if name not in record and column.default is None:
                faults.append(f"`{name}` is empty. Fill it in, or remove the row")
        problems += [f"{path}, row {number}: {fault}." for fault in faults]
        if not faults:
            rows.append(row)
    return rows


def uses_decimal_comma(grid: Grid, numbers: list[str]) -> bool:
    """A mark that cannot be grouping thousands is the decimal one. Else the delimiter tells."""
    plain = (text for text in numbers if not cells.GROUPED.fullmatch(text))
    marks = {found[1] for text in plain if (found := re.search(r"([.,])\d+$", text))}
    return marks == {","} if marks else grid.delimiter == ";"
