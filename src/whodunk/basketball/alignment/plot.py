"""The game clock against video time: where a wrong alignment shows at a glance."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MultipleLocator

from whodunk.basketball.scoreboard.timemap import TimeMap
from whodunk.io.files import atomic

MAX_PANELS = 48


def plot_clock(target: str | Path, maps: Mapping[str, TimeMap], alignment: pd.DataFrame) -> None:
    """A panel for each video, with its readings, the fitted map and the placed shots."""
    names = list(maps)[:MAX_PANELS]
    columns = 1 if len(names) < 5 else 3
    rows = -(-len(names) // columns)
    figure = Figure(figsize=(12, 1.5 + rows * (3.5 if columns == 1 else 2)), layout="constrained")
    for number, name in enumerate(names, 1):
        axes = figure.add_subplot(rows, columns, number)
        _panel(axes, maps[name], alignment.time_s[alignment.video == name].dropna())
        axes.set_title(name, loc="left", fontsize=10, parse_math=False)
    statuses = alignment.status[alignment.play_id != ""]
    counts = ", ".join(f"{count} {status}" for status, count in statuses.value_counts().items())
    more = f" (the first {len(names)} of {len(maps)} videos)" if len(names) < len(maps) else ""
    figure.suptitle(f"Shots: {counts or 'none'}{more}")
    figure.supxlabel("video time")
    figure.supylabel("game clock")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
    with atomic(target) as draft:
        figure.savefig(draft, dpi=110)


def _panel(axes: Axes, timemap: TimeMap, releases_s: pd.Series) -> None:
    axes.plot(timemap.readings.time_s, timemap.readings.clock_s, ".", color="0.7", label="read")
    times_s, clocks_s = [], []
    for piece in timemap.pieces:
        times_s += [piece.start_s, piece.end_s, float("nan")]
        clocks_s += [piece.clock_s, piece.clock_at(piece.end_s), float("nan")]
    axes.plot(times_s, clocks_s, color="tab:blue", linewidth=1, label="fitted")
    at_s = [timemap.piece_at(time_s).clock_at(time_s) for time_s in releases_s]
    axes.plot(releases_s, at_s, "|", color="tab:red", markersize=10, label="release")
    if not timemap.pieces:
        axes.text(0.5, 0.5, "no scoreboard", ha="center", transform=axes.transAxes)
    for axis in (axes.xaxis, axes.yaxis):
        if np.ptp(axis.get_view_interval()) > 300:
            axis.set_major_locator(
                MultipleLocator(60 * (np.ptp(axis.get_view_interval()) // 480 + 1))
            )
        axis.set_major_formatter(FuncFormatter(_minutes))


def _minutes(time_s: float, _: int) -> str:
    minutes, seconds = divmod(round(time_s, 2), 60)
    return f"{minutes:.0f}:{seconds:05.2f}".rstrip("0").rstrip(".") if time_s >= 0 else ""
