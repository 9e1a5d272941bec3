"""The table of a game's events, each with its clip's name or the reason that it has none."""

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.errors import raise_together
from whodunk.grounding.merging import Row, index_placed, merge_events
from whodunk.io.sheets import Sheets
from whodunk.io.sheets.columns import DETAILS
from whodunk.io.sheets.roster import Lineup
from whodunk.io.video.read import Video

COLUMNS = [
    *("game", "split", "clip", "play_id", "video", "time_s", "action", *DETAILS),
    *("text", "confidence", "source", "status", "reason"),
]
NUMBERS = ["time_s", "made", "confidence"]
log = logging.getLogger(__name__)


def list_events(
    sheets: Sheets,
    game: str,
    shots: pd.DataFrame | None = None,
    aligned: pd.DataFrame | None = None,
    found: pd.DataFrame | None = None,
    placed: pd.DataFrame | None = None,
    needs_action: bool = True,
    lineup: Lineup | None = None,
) -> pd.DataFrame:
    """A row an event. A kept one has a `clip`, and a dropped one a `reason`.

    `shots` is the log, and `aligned` its times. The shot finder gives `found`, all that it saw in
    the videos, and `placed`, what it saw at each rough time, which is there `rough_s`.
    `speed` is the playback speed of an event's video, and 1 where alignment has not measured it.
    """
    videos = sheets.videos[sheets.videos.game == game]
    given = sheets.events[sheets.events.game == game]
    sheet = sheets.folder / "events.csv"
    raise_together(list(late_events(given, sheets.paths, sheet)))
    if shots is not None:
        raise_together(list(unknown_plays(given, shots, sheet)))
    merged = merge_events(
        _rows(given),
        None if shots is None else _aligned_plays(shots, aligned),
        [] if found is None else _rows(found[found.video.isin(videos.video)]),
        index_placed(_rows(placed)),
        drops_unplaced=placed is not None,
    )
    merged = [lineup.named(event) if lineup else event for event in merged]
    events = pd.DataFrame(merged, columns=COLUMNS)
    text = events.columns.drop(NUMBERS)
    events[text] = events[text].astype(object).fillna("")
    events = events.astype(dict.fromkeys(NUMBERS, float))
    if needs_action:
        unnamed = (events.action == "") & (events.reason == "")
        events.loc[unnamed, "reason"] = "its class is unknown; name it in events.csv to keep it"

    kept = events.reason == ""
    order = {name: place for place, name in enumerate(videos.video)}
    events = events.assign(dropped=~kept, place=events.video.map(order))
    events = events.sort_values(["dropped", "place", "time_s"], kind="stable", ignore_index=True)
    speeds = {}
    if aligned is not None and "speed" in aligned:
        speeds = dict(zip(aligned.video, aligned.speed, strict=True))
    log.info("%d events kept, %d dropped", kept.sum(), (~kept).sum())
    return events.assign(
        game=game,
        split=videos.split.iloc[0],
        clip=["" if out else f"{game}-{n:03d}" for n, out in enumerate(events.dropped, 1)],
        status=np.where(events.dropped, "dropped", "kept"),
        speed=[speeds.get(video, 1.0) for video in events.video],
    ).drop(columns=["dropped", "place"])


def rough_rows(given: pd.DataFrame) -> pd.DataFrame:
    """The rows of events.csv whose release the shot finder must place."""
    return given[(given.within_s > 0) & given.time_s.notna()]


def late_events(given: pd.DataFrame, paths: Mapping[str, str], sheet: Path) -> Iterator[str]:
    for name, rows in given.groupby("video"):
        with Video(paths[str(name)]) as video:
            for row in rows[rows.time_s - rows.within_s.fillna(0) > video.duration_s].itertuples():
                yield (
                    f"{sheet}, row {row.row}: {row.time_s:g} s is past the end of {name}, which "
                    f"lasts {video.duration_s:.2f} s. Count seconds from its first frame."
                )


def unknown_plays(given: pd.DataFrame, shots: pd.DataFrame, sheet: Path) -> Iterator[str]:
    for row in given[~given.play_id.isin(["", *shots.play_id])].itertuples():
        yield (
            f"{sheet}, row {row.row}: game {row.game} has no shot {row.play_id}. "
            "Take the id from `whodunk plays`, or leave play_id empty."
        )


def _rows(table: pd.DataFrame | None) -> list[Row]:
    return [] if table is None else list(table.to_dict("records"))


def _aligned_plays(shots: pd.DataFrame, aligned: pd.DataFrame | None) -> Iterator[Row]:
    """The plays of a log, each with its moment or the reason that alignment found none."""
    moments = {row["play_id"]: row for row in _rows(aligned)}
    unknown = {"video": "", "time_s": np.nan, "confidence": np.nan, "reason": ""}
    for shot in _rows(shots):
        moment = unknown | moments.get(shot["play_id"], {})
        yield shot | _clock_of(shot) | {name: moment[name] for name in unknown}


def _clock_of(shot: Row) -> Row:
    """As a scoreboard shows it."""
    minutes, seconds = divmod(shot["clock_s"], 60)
    clock = (
        f"{minutes:.0f}:{seconds:02.0f}" if seconds % 1 == 0 else f"{minutes:.0f}:{seconds:04.1f}"
    )
    return {"period": str(shot["period"]), "clock": clock}
