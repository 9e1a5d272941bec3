"""A game's events: its aligned shots under the corrections of events.csv, and that sheet's own."""

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.errors import raise_together
from whodunk.io.sheets import Sheets
from whodunk.io.video.read import Video

COLUMNS = ["game", "split", "clip", "play_id", "video", "time_s", "action", "team", "player"]
SAME_SHOT_S = 0.5
log = logging.getLogger(__name__)


def list_events(
    sheets: Sheets, game: str, shots: pd.DataFrame | None, aligned: pd.DataFrame | None
) -> pd.DataFrame:
    """A row an event. A kept one has a `clip`, and a dropped one a `reason`.

    `speed` is the playback speed of its video, and 1 where alignment has not measured it.
    """
    videos = sheets.videos[sheets.videos.game == game]
    given = sheets.events[sheets.events.game == game]
    sheet = sheets.folder / "events.csv"
    raise_together(
        list(late_events(given, dict(zip(videos.video, videos.path, strict=True)), sheet))
    )
    if shots is None:
        events = given.assign(reason=np.where(given.time_s.isna(), "events.csv gives no time", ""))
    else:
        raise_together(list(unknown_plays(given, shots, sheet)))
        direct = given[given.play_id == ""]
        events = pd.concat([_correct(shots, aligned, given), direct], ignore_index=True)
    events = events.reindex(columns=[*COLUMNS, "status", "reason"])
    text = events.columns.drop("time_s")
    events[text] = events[text].astype(object).fillna("")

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


def late_events(given: pd.DataFrame, paths: Mapping[str, str], sheet: Path) -> Iterator[str]:
    for name, rows in given.groupby("video"):
        with Video(paths[str(name)]) as video:
            for row in rows[rows.time_s > video.duration_s].itertuples():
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


def _correct(
    shots: pd.DataFrame, aligned: pd.DataFrame | None, given: pd.DataFrame
) -> pd.DataFrame:
    placed = {} if aligned is None else {row["play_id"]: row for row in aligned.to_dict("records")}
    corrections = {row["play_id"]: row for row in given.to_dict("records")}
    rows = []
    for shot in shots.to_dict("records"):
        correction = corrections.get(shot["play_id"])
        named = correction["action"] if correction else ""
        if correction and named and np.isnan(correction["time_s"]):
            correction = None  # it names only the class, and leaves the time to alignment
        found = correction or placed.get(shot["play_id"]) or {"video": "", "time_s": np.nan}
        twins = (given.video == found["video"]) & (
            (given.time_s - found["time_s"]).abs() < SAME_SHOT_S
        )
        if not shot["wanted"]:
            reason = "a shot of the other team"
        elif np.isnan(found["time_s"]):
            reason = (
                "events.csv drops it" if correction else found.get("reason") or "it has no time"
            )
        elif shot["uncertain"] and not named:
            reason = f"its class is uncertain ({shot['doubt']}); name it in events.csv to keep it"
        elif not correction and twins.any():
            reason = f"row {given.row[twins].iloc[0]} of events.csv has the same moment"
        else:
            reason = ""
        rows.append(
            shot
            | {"video": found["video"], "time_s": found["time_s"], "reason": reason}
            | {"action": named or shot["action"]}
        )
    return pd.DataFrame(rows)
