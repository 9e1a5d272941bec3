"""The readings of all of a game's videos, in one CSV file."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from whodunk.basketball.scoreboard.scan import read_clock
from whodunk.basketball.scoreboard.timemap import TimeMap, fit_map
from whodunk.basketball.settings import AlignSettings
from whodunk.io.csvfile import read_csv, write_csv


def write_clocks(
    target: str | Path, names: Sequence[str], paths: Sequence[str | Path], settings: AlignSettings
) -> None:
    tables = [read_clock(path, settings) for path in paths]
    write_csv(pd.concat(tables, keys=names, names=["video"]).reset_index("video"), target)


def read_maps(path: str | Path) -> dict[str, TimeMap]:
    """The map of each video, by its name."""
    videos = (
        read_csv(path)
        .assign(period=lambda rows: pd.to_numeric(rows.period))
        .groupby("video", sort=False)
    )
    return {str(name): fit_map(readings.drop(columns="video")) for name, readings in videos}
