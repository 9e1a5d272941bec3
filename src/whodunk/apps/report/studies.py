"""A run's tables and figures, sorted into the two studies."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from whodunk.apps.report import pictures
from whodunk.io.table import Table

MAX_CLOCK_PLOTS = 30
TUBES_PREFIX = "tubes_"


@dataclass(frozen=True)
class Study:
    """All by the name of their files."""

    tables: dict[str, Table]
    empty: list[str]  # the tables without a single number, which are not shown
    figures: dict[str, str]


def read_study(scores: Sequence[str], figures: Sequence[str], tubes: bool) -> Study:
    def own(files: Sequence[str]) -> list[Path]:
        paths = [path for path in map(Path, files) if path.parent.name != "clock"]
        return [path for path in paths if path.name.startswith(TUBES_PREFIX) == tubes]

    tables = {path.stem: Table.load(path) for path in own(scores)}
    filled = {
        name: t.without_empty_columns()
        for name, t in tables.items()
        if t.frame.notna().any(axis=None)
    }
    empty = [name for name in tables if name not in filled]
    return Study(filled, empty, {path.name: pictures.figure(path) for path in own(figures)})


def clock_plots(figures: Sequence[str]) -> dict[str, str | None]:
    """By game. Those past the limit have no picture."""
    paths = [path for path in map(Path, figures) if path.parent.name == "clock"]
    return {
        path.stem: pictures.figure(path) if place < MAX_CLOCK_PLOTS else None
        for place, path in enumerate(paths)
    }
