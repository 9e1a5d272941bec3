"""A game's events: its logged or found shots, under the corrections of events.csv."""

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whodunk.errors import raise_together
from whodunk.io.sheets import Sheets
from whodunk.io.sheets.columns import DETAILS
from whodunk.io.sheets.roster import OTHER_KIT, Lineup
from whodunk.io.video.read import Video

Row = dict[str, Any]
COLUMNS = [
    *("game", "split", "clip", "play_id", "video", "time_s", "action", *DETAILS),
    *("text", "confidence", "source", "status", "reason"),
]
NUMBERS = ["time_s", "made", "confidence"]
SAME_SHOT_S = 0.5
DROPPED = "events.csv drops it"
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
    raise_together(
        list(late_events(given, dict(zip(videos.video, videos.path, strict=True)), sheet))
    )
    rows, known = [_with_release(row, placed) for row in given.to_dict("records")], []
    if shots is not None:
        raise_together(list(unknown_plays(given, shots, sheet)))
        known = list(_logged(shots, aligned, rows))
        rows = [row for row in rows if not row["play_id"]]
    elif found is not None:
        own = found[found.video.isin(videos.video)]
        known = own.assign(source="found", reason="").to_dict("records")
    merged = [_named(event, lineup) if lineup else event for event in _merged(known, rows)]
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


def _with_release(row: Row, placed: pd.DataFrame | None) -> Row:
    """A row of events.csv, with what the shot finder saw in `seen` if its time is rough."""
    row = row | {"source": "sheet", "reason": DROPPED if row["drop"] else "", "seen": {}}
    if placed is None or not row["within_s"] > 0 or np.isnan(row["time_s"]):
        return row
    here = placed[(placed.video == row["video"]) & np.isclose(placed.rough_s, row["time_s"], 0)]
    if here.empty:
        return row | {"reason": row["reason"] or f"no shot was found within {row['within_s']:g} s"}
    seen = here.to_dict("records")[0]
    return row | {"time_s": seen["time_s"], "seen": seen}


def _logged(shots: pd.DataFrame, aligned: pd.DataFrame | None, rows: list[Row]) -> Iterator[Row]:
    """The plays of a log, with the rows of events.csv that name their ids laid over them."""
    times = {} if aligned is None else {row["play_id"]: row for row in aligned.to_dict("records")}
    corrections = {row["play_id"]: row for row in rows}
    for shot in shots.to_dict("records"):
        correction = corrections.get(shot["play_id"], {})
        said = _said(correction)
        is_timed = bool(correction) and not np.isnan(correction["time_s"])
        moment = correction if is_timed else times.get(shot["play_id"], {})
        time_s = moment.get("time_s", np.nan)
        if not shot["wanted"]:
            reason = "a shot of the other team"
        elif correction and not (said or is_timed):
            reason, time_s = DROPPED, np.nan
        elif correction.get("reason"):
            reason = correction["reason"]
        elif np.isnan(time_s):
            reason = moment.get("reason") or "it has no time"
        elif shot["uncertain"] and "action" not in said:
            reason = f"its class is uncertain ({shot['doubt']}); name it in events.csv to keep it"
        else:
            reason = ""
        where = {"video": moment.get("video", ""), "time_s": time_s, "is_timed": is_timed}
        sure = np.nan if is_timed else moment.get("confidence", np.nan)
        yield shot | _clock_of(shot) | said | where | {"confidence": sure, "reason": reason}


def _clock_of(shot: Row) -> Row:
    """As a scoreboard shows it."""
    minutes, seconds = divmod(shot["clock_s"], 60)
    clock = (
        f"{minutes:.0f}:{seconds:02.0f}" if seconds % 1 == 0 else f"{minutes:.0f}:{seconds:04.1f}"
    )
    return {"period": str(shot["period"]), "clock": clock, "source": "log"}


def _merged(known: list[Row], rows: list[Row]) -> list[Row]:
    """A row at the moment of a known shot replaces it, and keeps what else was known of it."""
    drops, rows = [r for r in rows if r["drop"]], [r for r in rows if not r["drop"]]
    events = list(known)
    for row in rows:
        if np.isnan(row["time_s"]):
            events.append(row | {"reason": "events.csv gives no time"})
            continue
        rivals = [e for e in events if e["source"] != "sheet" or e["seen"] or row["seen"]]
        twin = None if row["reason"] else _twin(row, [e for e in rivals if not e.get("is_timed")])
        inherited = {}
        if twin:
            inherited = _said(twin) | {"text": twin.get("text", "")}
            if twin["source"] == "found":
                events = [event for event in events if event is not twin]
            elif not twin["reason"]:
                twin["reason"] = f"row {row['row']} of events.csv has the same moment"
        events.append(row | row["seen"] | inherited | _said(row))
    for row in drops:
        # A row with details of its own is an event that was struck out, and no order to drop one.
        others = [
            e for e in events if not e["reason"] and (e["source"] != "sheet" or not _said(row))
        ]
        if twin := _twin(row, others):
            twin["reason"] = DROPPED
        elif _said(row) or not _twin(row, events):
            events.append(row)
    return events


def _named(event: Row, lineup: Lineup) -> Row:
    """With the names that its kit, or its team, and its number have in the roster."""
    team, number = event.get("team", ""), event.get("number", "")
    if team in ("", *OTHER_KIT):
        team = lineup.names(team, number)[0] or team
    player = event.get("player") or lineup.players.get(team, {}).get(number, "")
    return event | {"team": team, "player": player}


def _twin(row: Row, events: list[Row]) -> Row | None:
    gaps_s = [abs(e["time_s"] - row["time_s"]) if e["video"] == row["video"] else 1 for e in events]
    near = [(gap_s, place) for place, gap_s in enumerate(gaps_s) if gap_s < SAME_SHOT_S]
    return events[min(near)[1]] if near else None


def _said(row: Row) -> Row:
    """The class and the details that are filled in."""
    cells = {name: row.get(name, "") for name in ("action", *DETAILS)}
    return {name: value for name, value in cells.items() if value != "" and not pd.isna(value)}
