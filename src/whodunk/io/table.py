"""A results table, and its CSV and LaTeX, both from one data frame."""

import itertools
import json
import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import pandas as pd

from whodunk.io.csvfile import write_csv
from whodunk.io.files import write_text

MISSING = "n/a"
_SIZES = [  # the letters that fit across a page
    (68, r"\small"),
    (100, r"\scriptsize\setlength{\tabcolsep}{3pt}"),
    (math.inf, r"\tiny\setlength{\tabcolsep}{2pt}"),
]
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # they would be arguments of \\
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
}
# All that pdflatex sets with no font package; the rest of Latin-1 and Latin Extended-A is not.
_UNSET = re.compile(r"[^ -~±–—‘’À-ÏÑ-Ýß-ïñ-ýÿ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıŁ-ňŌ-ťŨ-űŴ-ž]")  # noqa: RUF001


@dataclass(frozen=True)
class Table:
    """`frame`'s index heads the rows. Two-level columns make grouped headings. NaN reads n/a."""

    frame: pd.DataFrame
    caption: str
    about: dict[str, Any] = field(default_factory=dict)  # the data and its size, as name: value
    notes: list[str] = field(default_factory=list)  # above all, why a cell reads n/a
    decimals: int = 3

    def save(self, path: str | Path) -> None:
        grid = {
            "index": list(self.frame.index),
            "columns": list(self.frame.columns),
            "data": self.frame.astype(object).to_numpy().tolist(),
            "corner": self.frame.index.name,
        }
        write_text(path, json.dumps({**vars(self), "frame": grid}, default=lambda n: n.item()))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        saved = json.loads(Path(path).read_bytes())
        grid = saved.pop("frame")
        columns = [tuple(name) if isinstance(name, list) else name for name in grid["columns"]]
        index = pd.Index(grid["index"], name=grid["corner"])
        return cls(pd.DataFrame(grid["data"], index, pd.Index(columns), dtype=object), **saved)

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
        names = [self.frame.index.name or "", *self.frame.columns.get_level_values(-1)]
        return [str(name) for name in names]

    @property
    def full_caption(self) -> str:
        facts = "; ".join(f"{name}: {value}" for name, value in self.about.items())
        return f"{self.caption} ({facts})" if facts else self.caption

    def write_csv(self, path: str | Path) -> None:
        flat = self.cells
        if self.groups:
            flat.columns = pd.Index([f"{upper} {lower}".strip() for upper, lower in flat.columns])
        facts = {name: value for name, value in self.about.items() if name not in flat}
        if self.notes:
            facts["notes"] = " ".join(self.notes)
        write_csv(flat.assign(**facts).reset_index(names=self.headings[0] or "row"), path)

    def write_latex(self, path: str | Path) -> None:
        """A float to `\\input` into a document that uses booktabs."""
        columns = zip(self.headings, *self.cells.itertuples(), strict=True)
        letters = sum(max(len(str(cell)) for cell in column) + 2 for column in columns)
        size = next(command for most, command in _SIZES if letters <= most)
        lines = [
            r"% Needs \usepackage{booktabs}",
            r"\begin{table*}",
            r"\centering" + size,
            r"\makebox[\linewidth]{%",  # one that is still too wide uses both margins
            rf"\begin{{tabular}}{{l{'r' * len(self.frame.columns)}}}",
            r"\toprule",
            *self._group_lines(),
            _latex_row(self.headings),
            r"\midrule",
            *(_latex_row(row) for row in self.cells.itertuples()),
            r"\bottomrule",
            r"\end{tabular}}",
            rf"\caption{{{escape_latex(' '.join([self.full_caption, *self.notes]))}}}",
            r"\end{table*}",
        ]
        write_text(path, "\n".join(lines) + "\n")

    def _group_lines(self) -> list[str]:
        heads, rules, first = [""], "", 2
        for name, span in self.groups:
            heads.append(rf"\multicolumn{{{span}}}{{c}}{{{escape_latex(name)}}}")
            rules += rf"\cmidrule(lr){{{first}-{first + span - 1}}}" if name else ""
            first += span
        return [" & ".join(heads) + r" \\", rules or "%"] if self.groups else []

    def _cell(self, value: Any) -> str:
        if pd.isna(value):
            return MISSING
        return f"{value:.{self.decimals}f}" if isinstance(value, float) else str(value)


def escape_latex(text: object) -> str:
    settable = _UNSET.sub(lambda found: f"<U+{ord(found[0]):04X}>", " ".join(str(text).split()))
    return settable.translate(str.maketrans(_LATEX))


def _latex_row(cells: Any) -> str:
    return " & ".join(map(escape_latex, cells)) + r" \\"
