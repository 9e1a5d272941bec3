"""Logs that are flat tables, in CSV or JSON, and the summary that their readers build."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from whodunk.basketball.plays.game import parse_clock
from whodunk.errors import UserError
from whodunk.io.sheets.grid import DELIMITERS, MAX_TITLE_ROWS

# The filled cells, as text. `type.text`, `type_text` and `TypeText` all become the key `typetext`.
Row = dict[str, str]
MISSING = {"", "NA", "NaN", "nan", "None", "NULL"}
LAST_MINUTE_S = 60


def rows_of(records: Iterable[Mapping[Any, Any]]) -> list[Row]:
    rows = [
        {_key(name): text for name, value in record.items() if (text := _text(value))}
        for record in records
    ]
    return [row for row in rows if row]


def keys_of(records: Iterable[Mapping[Any, Any]]) -> set[str]:
    return set(map(_key, {name for record in records for name in record}))


def csv_records(text: str, marks: Iterable[str]) -> list[dict[str, str]]:
    """The rows under the first header that has one of the keys `marks`. No rows without it."""
    stream, marks = io.StringIO(text, newline=None), set(marks)
    for _ in range(MAX_TITLE_ROWS):
        line = stream.readline(csv.field_size_limit())
        delimiter = max(DELIMITERS, key=line.count)
        if marks & set(map(_key, line.split(delimiter))):
            header = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            rows = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
            return [dict(zip(header, row, strict=False)) for row in rows if row != header]
    return []


def cell(row: Row, *keys: str) -> str | None:
    """The value under the first of a column's names that the row has."""
    return next((row[key] for key in keys if key in row), None)


def require_one_game(rows: Sequence[Row], name: str) -> None:
    if (count := len({row["gameid"].lstrip("0") for row in rows if "gameid" in row})) > 1:
        raise UserError(
            f"{name} holds {count} games. Save the rows of one `game_id` in a file of their own."
        )


def header_of(
    teams: Mapping[str, Mapping[str, object]], plays: Sequence[Mapping[str, Any]], periods: int
) -> dict[str, Any]:
    """`teams` are by side. A table states no status, so it is whole if it has the last minute."""
    if len(teams) != 2:
        return {}
    over = any(
        parse_clock(play["clock"]["displayValue"]) <= LAST_MINUTE_S
        for play in plays
        if play["period"]["number"] == str(periods)
    )
    competition = {
        "competitors": [{"homeAway": side, "team": team} for side, team in teams.items()],
        "status": {"type": {"name": "STATUS_FINAL" if over else ""}},
    }
    return {"competitions": [competition]}


def _key(name: object) -> str:
    return re.sub(r"[^a-z0-9]", "", str(name).lower())


def _text(value: object) -> str:
    """Undoes what R, pandas and spreadsheets do to numbers, and to clocks taken for times."""
    text = str(value).strip()
    text = re.sub(r"^(-?\d+),(\d+)$", r"\1.\2", text)
    text = re.sub(r"^(-?\d+)\.0+$|^(\d+:\d\d):00$", r"\1\2", text)
    return "" if text in MISSING else text
