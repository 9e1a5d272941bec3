"""Changing some rows of a sheet, and keeping the rest as its owner saved it."""

import codecs
import csv
import math
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from whodunk.csvfile import guard
from whodunk.files import atomic
from whodunk.sheets.columns import COLUMNS, uses_decimal_comma
from whodunk.sheets.grid import Grid, read_grid

Cells = Mapping[str, Any]


@dataclass
class Edit:
    """Rows have their numbers in a spreadsheet, as in the `row` column of `Sheets`."""

    added: list[Cells] = field(default_factory=list)
    changed: dict[int, Cells] = field(default_factory=dict)
    removed: set[int] = field(default_factory=set)


def edit_sheet(path: Path, edit: Edit) -> None:
    """The sheet, or a column, is added only when a value needs it."""
    known, exists = COLUMNS[path.name], path.exists()
    grid = read_grid(path) if exists else Grid(",", [[n for n in known if n != "frame"]], 0)
    comma = _wants_decimal_comma(grid, [name for name in known if known[name].dtype is float])
    rows, columns = [list(row) for row in grid.rows], grid.columns
    while not any(rows[-1]):
        rows.pop()
    for number, cells in [*edit.changed.items(), *enumerate(edit.added, len(rows) + 1)]:
        if number > len(rows):
            rows.append([])
        for name, value in cells.items():
            if name not in columns and _text(value) not in ("", _text(known[name].default)):
                columns.append(name)
                rows[grid.header_at].append(name)
            if name in columns:
                _padded(rows[number - 1], len(columns))[columns.index(name)] = _text(value, comma)
    kept = [
        _padded(row, len(columns)) if row and number > grid.header_at else row
        for number, row in enumerate(rows, 1)
        if number not in edit.removed
    ]
    before = path.read_bytes() if exists else b""
    encoding = "utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8"
    ending = "\r\n" if b"\r\n" in before else "\n"
    with atomic(path.resolve()) as draft:
        with draft.open("w", encoding=encoding, newline="") as stream:
            csv.writer(stream, delimiter=grid.delimiter, lineterminator=ending).writerows(kept)
        if exists:
            shutil.copymode(path, draft)


def _wants_decimal_comma(grid: Grid, numeric: list[str]) -> bool:
    """With no decimal yet, semicolons speak for a spreadsheet that uses the comma."""
    numbers = [record[name] for _, record in grid.records() for name in numeric if name in record]
    return uses_decimal_comma(grid, numbers)


def _padded(row: list[str], length: int) -> list[str]:
    row += [""] * (length - len(row))
    return row


def _text(value: Any, decimal_comma: bool = False) -> str:
    if isinstance(value, str):
        return str(guard(value))
    if value is None or math.isnan(value):
        return ""
    whole, decimals = f"{value:.6f}".split(".")
    decimals = decimals.rstrip("0")
    if len(decimals) == 3:  # 1.234 could be read as thousands
        decimals += "0"
    return f"{whole}{',' if decimal_comma else '.'}{decimals}" if decimals else whole
