"""A results table, and its CSV, from one data frame. `latex.py` sets it for a paper."""

import itertools
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from whodunk.io.csvfile import write_csv
from whodunk.io.files import write_text

MISSING = "n/a"


@dataclass(frozen=True)
class Table:
    """`frame`'s index heads the rows. Two-level columns make grouped headings. NaN reads n/a."""

    frame: pd.DataFrame
    caption: str  # what a paper prints
    about: dict[str, Any] = field(default_factory=dict)  # the data and its size, as name: value
    notes: list[str] = field(default_factory=list)  # above all, why a cell reads n/a
    decimals: int = 3
    best: list[list[int]] = field(default_factory=list)  # the row and column of each bold cell
    sections: list[int] = field(default_factory=list)  # the rows that have a rule above them

    def with_best(self, rivals: Iterable[Any], lowest: bool = False) -> Self:
        """Also mark the best cell of each set of rivals, as printed, unless all of them tie.

        A set is a NumPy index into the frame, such as `np.s_[0, :]` for the first row.
        """
        printed = self.cells.apply(pd.to_numeric, errors="coerce").to_numpy(float)
        places, best = np.moveaxis(np.indices(printed.shape), 0, -1), set(map(tuple, self.best))
        for cells in rivals:
            values = printed[cells] * (-1 if lowest else 1)
            if len(known := np.unique(values[~np.isnan(values)])) > 1:
                best |= set(map(tuple, places[cells][values == known[-1]].tolist()))
        return replace(self, best=sorted(map(list, best)))

    def without_empty_columns(self) -> Self:
        """For readers, to whom the notes explain them. A table of nothing but n/a stays whole."""
        kept = np.flatnonzero(self.frame.notna().any()).tolist()
        best = [[row, kept.index(column)] for row, column in self.best]
        return replace(self, frame=self.frame.iloc[:, kept], best=best) if kept else self

    def save(self, path: str | Path) -> None:
        grid = {
            "index": list(self.frame.index),
            "columns": list(self.frame.columns),
            "data": self.frame.astype(object).to_numpy().tolist(),
            "corner": self.frame.index.name,
            "names": self.frame.columns.names,
        }
        write_text(path, json.dumps({**vars(self), "frame": grid}, default=lambda n: n.item()))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        saved = json.loads(Path(path).read_bytes())
        grid = saved.pop("frame")
        columns = pd.Index([tuple(n) if isinstance(n, list) else n for n in grid["columns"]])
        columns.names = grid.get("names", columns.names)
        index = pd.Index(grid["index"], name=grid["corner"])
        return cls(pd.DataFrame(grid["data"], index, columns, dtype=object), **saved)

    @property
    def cells(self) -> pd.DataFrame:
        return self.frame.astype(object).map(self._cell)

    @property
    def groups(self) -> list[tuple[str, int]]:
        """The upper headings, each with the number of columns that it spans."""
        if self.frame.columns.nlevels == 1:
            return []
        upper = self.frame.columns.get_level_values(0)
        return [(str(name), len(list(run))) for name, run in itertools.groupby(upper)]

    @property
    def headings(self) -> list[str]:
        """The lower headings, led by their own name if they have one, or else by the rows'."""
        corner = self.frame.columns.names[-1] or self.frame.index.name or ""
        return [str(name) for name in (corner, *self.frame.columns.get_level_values(-1))]

    @property
    def full_caption(self) -> str:
        facts = "; ".join(f"{name}: {value}" for name, value in self.about.items())
        return f"{self.caption} ({facts})" if facts else self.caption

    def write_csv(self, path: str | Path) -> None:
        """Every row has the facts of `about`, so that tables can be joined. One has the notes."""
        flat = self.cells
        if self.groups:
            flat.columns = pd.Index([f"{upper} {lower}".strip() for upper, lower in flat.columns])
        facts = {name: value for name, value in self.about.items() if name not in flat}
        flat = flat.assign(**facts).reset_index(names=self.frame.index.name or "row")
        if self.notes:
            flat["notes"] = pd.Series([" ".join(self.notes)])
        write_csv(flat, path)

    def _cell(self, value: Any) -> str:
        if pd.isna(value):
            return MISSING
        return f"{value:z.{self.decimals}f}" if isinstance(value, float) else str(value)
