"""How the rows of events.csv correct, add to and drop a game's logged or found shots.

A run and the annotation page both follow these rules. They work on plain rows, not data frames,
because the page applies them again at every save.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from whodunk.io.sheets.columns import DETAILS

Row = dict[str, Any]
Placed = Mapping[tuple[str, float], Row]  # what the shot finder saw, by video and rough time
CELLS = ("action", *DETAILS)
SAME_SHOT_S = 0.5
DROPPED = "events.csv drops it"


def merge_events(
    rows: Iterable[Row],
    plays: Iterable[Row] | None,
    found: Iterable[Row],
    placed: Placed,
    drops_unplaced: bool = False,
) -> list[Row]:
    """One game's events, from its rows of events.csv and its `plays`, or else its `found` shots.

    A play has its `video` and `time_s`, or NaN and a `reason`. A rough row that is not in `placed`
    keeps its time, unless `drops_unplaced`.

    An event has a `source`, and a `reason` that is empty if it is kept. Where they apply, it has:
    - `given`, the row that describes it, and `dropped_by`, the row that drops it. Their `typed`
      are the cells that are filled in, and their `seen` is what the finder saw at a rough time.
    - `known_s`, the time of the logged or found shot that it is or replaces.
    - `is_timed`, for a play whose time comes from its row.
    """
    rows = [_with_release(row, placed, drops_unplaced) for row in rows]
    if plays is None:
        known = [s | {"source": "found", "reason": "", "known_s": s["time_s"]} for s in found]
    else:
        corrections = {row["play_id"]: row for row in rows if row["play_id"]}
        known = [_corrected(play, corrections.get(play["play_id"], {})) for play in plays]
        rows = [row for row in rows if not row["play_id"]]
    events = _with_rows(known, [row for row in rows if not row["drop"]])
    return _with_drops(events, [row for row in rows if row["drop"]])


def index_placed(seen: Iterable[Row]) -> Placed:
    """From the rows of results/placed/."""
    placed: dict[tuple[str, float], Row] = {}
    for row in seen:
        placed.setdefault((row["video"], round(row["rough_s"], 4)), row)
    return placed


def twin_index(moments: Iterable[tuple[str, float]], video: str, time_s: float) -> int | None:
    """The nearest of some (video, time) pairs, if it is near enough to be the same shot."""
    near = [
        (gap_s, index)
        for index, (other, other_s) in enumerate(moments)
        if (gap_s := abs(other_s - time_s)) < SAME_SHOT_S and other == video
    ]
    return min(near)[1] if near else None


def filled(row: Mapping[str, Any], names: Iterable[str] = CELLS) -> Row:
    """Those of a row's cells that are not empty."""
    return {name: cell for name in names if (cell := row.get(name, "")) != "" and pd.notna(cell)}


def _with_release(row: Row, placed: Placed, drops_unplaced: bool) -> Row:
    """A row of events.csv, moved to the release that the finder saw if its time is rough."""
    reason = DROPPED if row["drop"] else ""
    row = row | {"source": "sheet", "reason": reason, "typed": filled(row), "seen": {}}
    if not row["within_s"] > 0 or math.isnan(row["time_s"]):
        return row
    if seen := placed.get((row["video"], round(row["time_s"], 4))):
        return row | {"time_s": seen["time_s"], "seen": seen}
    if drops_unplaced and not reason:
        return row | {"reason": f"no shot was found within {row['within_s']:g} s"}
    return row


def _corrected(play: Row, row: Row) -> Row:
    """A play of the log, under the row that names its id. `row` is empty if none does."""
    typed, is_timed = row.get("typed", {}), not math.isnan(row.get("time_s", math.nan))
    event = play | typed | {"source": "log", "known_s": play["time_s"], "is_timed": is_timed}
    if typed.get("player", play.get("player")) != play.get("player"):
        event["number"] = typed.get("number", "")  # the log's is that of the other player
    if is_timed:
        event |= {"video": row["video"], "time_s": row["time_s"], "confidence": math.nan}
    if not play.get("wanted", True):
        reason = "a shot of the other team"
    elif row and not (typed or is_timed):
        reason, event["time_s"] = DROPPED, math.nan
    elif row.get("reason"):
        reason = row["reason"]
    elif math.isnan(event["time_s"]):
        reason = play.get("reason") or "it has no time"
    elif play.get("uncertain") and "action" not in typed:
        reason = f"its class is uncertain ({play['doubt']}); name it in events.csv to keep it"
    else:
        reason = ""
    return event | {"reason": reason, "given": row, "dropped_by": row if reason == DROPPED else {}}


def _with_rows(known: list[Row], rows: list[Row]) -> list[Row]:
    """A row at the moment of another event replaces it, and keeps what else was known of it.

    Exact times in the sheet never replace one another, however near they are. They replace
    rough ones, wherever those stand in the sheet.
    """
    events, replaceable = list(known), [event for event in known if not event.get("is_timed")]
    for row in sorted(rows, key=lambda row: not row["seen"]):
        if math.isnan(row["time_s"]):
            events.append(row | {"reason": "events.csv gives no time"})
            continue
        rivals = [e for e in events if not e.get("is_timed")] if row["seen"] else replaceable
        inherited = {}
        if not row["reason"] and (twin := _twin(row, rivals)):
            inherited = filled(twin) | {"text": twin.get("text", "")}
            if not twin["reason"]:
                twin["reason"] = f"row {row['row']} of events.csv has the same moment"
                inherited["known_s"] = twin["time_s"]
            if twin["source"] == "found":
                events = [event for event in events if event is not twin]
                replaceable = [event for event in replaceable if event is not twin]
        events.append(row | row["seen"] | inherited | row["typed"] | {"given": row})
        if row["seen"]:
            replaceable.append(events[-1])
    return events


def _with_drops(events: list[Row], rows: list[Row]) -> list[Row]:
    """Each row drops the kept event of its moment, or else is itself listed as dropped."""
    for row in rows:
        # A row with details is an event that was struck out, so it leaves other rows alone.
        rivals = [
            e for e in events if not e["reason"] and not (row["typed"] and e["source"] == "sheet")
        ]
        if twin := _twin(row, rivals):
            twin.update(reason=DROPPED, dropped_by=row)
        elif row["typed"] or not _twin(row, events):
            events = [*events, row | {"dropped_by": row}]
    return events


def _twin(row: Row, events: list[Row]) -> Row | None:
    index = twin_index(((e["video"], e["time_s"]) for e in events), row["video"], row["time_s"])
    return None if index is None else events[index]
