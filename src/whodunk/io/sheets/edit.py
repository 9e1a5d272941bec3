"""Changing some rows of a sheet, and keeping the rest as its owner saved it."""

import codecs
import csv
import io
import itertools
import math
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from whodunk.errors import UserError
from whodunk.io.csvfile import guard
from whodunk.io.files import atomic
from whodunk.io.sheets.cells import GROUPED
from whodunk.io.sheets.columns import COLUMNS, uses_decimal_comma
from whodunk.io.sheets.grid import Grid, read_grid

Cells = Mapping[str, Any]


@dataclass
class Edit:
    """Rows are named by their ids in one `Snapshot`."""

    added: list[Cells] = field(default_factory=list)
    changed: dict[int, Cells] = field(default_factory=dict)
    removed: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Snapshot:
    """A sheet's content, in which each row has an id that no edit changes.

    A row's id is its number when the file was read, as in the `row` column of `Sheets`.
    """

    path: Path
    content: bytes | None  # None if there is no file
    grid: Grid
    ids: list[int]

    @classmethod
    def read(cls, path: Path) -> Self:
        content, header = read_content(path), [n for n in COLUMNS[path.name] if n != "frame"]
        grid = Grid(",", [header], 0) if content is None else read_grid(path)
        count = max(number for number, row in enumerate(grid.rows, 1) if any(row))
        return cls(path, content, replace(grid, rows=grid.rows[:count]), [*range(1, count + 1)])

    @property
    def next_id(self) -> int:
        """Added rows take this id and the following ones."""
        return self.ids[-1] + 1

    def has_own_cells(self, row_id: int) -> bool:
        """Whether a row holds anything in a column that whodunk does not read."""
        cells = zip(self.grid.columns, self.grid.rows[self.ids.index(row_id)], strict=False)
        return any(cell.strip() for name, cell in cells if name not in COLUMNS[self.path.name])

    def edited(self, edit: Edit) -> Self:
        """Nothing is written. A column is added only when a value needs it."""
        known, columns, header_at = COLUMNS[self.path.name], self.grid.columns, self.grid.header_at
        rows = dict(zip(self.ids, self.grid.rows, strict=True))
        rows.update((row_id, []) for row_id, _ in enumerate(edit.added, self.next_id))
        for row_id, cells in [*edit.changed.items(), *enumerate(edit.added, self.next_id)]:
            for name, value in cells.items():
                if name not in columns and _text(value) not in ("", _text(known[name].default)):
                    columns.append(name)
                    rows[self.ids[header_at]] = [*rows[self.ids[header_at]], name]
                if name in columns:
                    rows[row_id] = _padded(rows[row_id], len(columns))
                    rows[row_id][columns.index(name)] = _text(value, self._decimal_comma)
        for row_id in edit.removed:
            del rows[row_id]
        kept = [
            _padded(row, len(columns)) if at > header_at and 0 < len(row) < len(columns) else row
            for at, row in enumerate(rows.values())
        ]
        after = replace(
            self, content=self._encode(kept), grid=replace(self.grid, rows=kept), ids=list(rows)
        )
        self._check_decimal_mark(after)
        return after

    def _encode(self, rows: list[list[str]]) -> bytes:
        before, stream = self.content or b"", io.StringIO()
        ending = "\r\n" if b"\r\n" in before else "\n"
        csv.writer(stream, delimiter=self.grid.delimiter, lineterminator=ending).writerows(rows)
        encoding = "utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8"
        return stream.getvalue().encode(encoding)

    def _check_decimal_mark(self, after: Self) -> None:
        """An edit can take away the last number that shows which mark the sheet uses."""
        ambiguous = next(filter(GROUPED.fullmatch, after._numbers), None)
        if ambiguous and after._decimal_comma != self._decimal_comma:
            raise UserError(
                f"After this change, {ambiguous} in {self.path} could be thousands or a decimal. "
                f"Write it as {ambiguous}0 first."
            )

    @cached_property
    def _numbers(self) -> list[str]:
        known, rows = COLUMNS[self.path.name], self.grid.rows[self.grid.header_at + 1 :]
        columns = zip(self.grid.columns, itertools.zip_longest(*rows, fillvalue=""), strict=False)
        numeric = (cells for name, cells in columns if name in known and known[name].dtype is float)
        return [cell.strip() for cell in set().union(*numeric)]

    @cached_property
    def _decimal_comma(self) -> bool:
        """Only the pattern of a number matters, and there are far fewer patterns than numbers."""
        patterns = "\n".join(self._numbers).translate(str.maketrans("23456789", "11111111"))
        return uses_decimal_comma(self.grid, list(set(patterns.split("\n"))))


def read_content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def replace_content(path: Path, old: bytes | None, new: bytes | None) -> None:
    """Write `new` only if the file still holds `old`. None stands for no file."""
    if read_content(path) != old:
        raise UserError(
            f"{path} was edited elsewhere since, and this would lose that. "
            "Look at what changed, and make the change anew."
        )
    # Renaming a draft into place would get past the sheet's own permissions.
    if old is not None and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise UserError(f"{path} is read-only. Make it writable, and try again.")
    try:
        if new is None:
            path.resolve().unlink()
            return
        with atomic(path.resolve()) as draft:
            draft.write_bytes(new)
            if old is not None:
                shutil.copymode(path, draft)
    except OSError as error:
        raise UserError(
            f"{path} could not be written ({error.strerror}), and is as it was. Close it in other "
            "programs, see that its folder is writable and has room, and try again."
        ) from None


def _padded(row: list[str], length: int) -> list[str]:
    return row + [""] * (length - len(row))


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
