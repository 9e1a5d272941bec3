"""A game's shots as the next run will list them, and the rows of events.csv behind each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from whodunk.apps.annotate.clips import Clip
from whodunk.apps.annotate.results import Results
from whodunk.grounding.events import SAME_SHOT_S, Row
from whodunk.io.sheets.columns import DETAILS

CELLS = ("action", *DETAILS)


@dataclass(frozen=True)
class Shot:
    """`row` describes it and `drop_row` drops it. Both are ids in the snapshot of events.csv."""

    video: str
    time_s: float
    details: Mapping[str, Any]  # those of `CELLS`, `text` and `confidence` that are known
    play_id: str = ""
    row: int | None = None
    drop_row: int | None = None
    is_timed: bool = False  # whether its row gives the release
    known_s: float | None = None  # of the found or logged shot that a row without an id corrects
    typed: frozenset[str] = frozenset()  # the details that such a row holds itself

    @property
    def dropped(self) -> bool:
        return self.drop_row is not None


def list_shots(videos: Sequence[Any], rows: Sequence[Row], results: Results) -> list[Shot]:
    """For one game's rows of videos.csv and events.csv. It follows the rules of `list_events`."""
    has_log, rows = bool(videos[0].plays), [_placed(row, results) for row in rows]
    if has_log:
        shots = list(_logged(videos, [row for row in rows if row["play_id"]], results))
    else:
        found = (row for about in videos for row in results.found[about.video].values())
        shots = [Shot(r["video"], r["time_s"], _known(r), known_s=r["time_s"]) for r in found]
    rows = [row for row in rows if pd.notna(row["time_s"]) and not (has_log and row["play_id"])]

    own = []
    for row in (row for row in rows if not row["drop"]):
        shot = _given(row)
        if twin := nearest([other for other in shots if not other.is_timed], shot):
            shots.remove(twin)
            inherited = {name: v for name, v in twin.details.items() if name != "confidence"}
            shot = replace(shot, details=inherited | dict(shot.details), known_s=twin.time_s)
        own.append(shot)
    shots += own

    for row in (row for row in rows if row["drop"]):
        shot = _given(row)
        if twin := nearest([other for other in shots if not other.dropped], shot):
            shots.remove(twin)
            details = {**twin.details, **shot.details}
            is_bare = twin.row is None and not twin.play_id
            shot = replace(twin, row=shot.row, details=details) if is_bare else twin
        elif nearest(shots, shot):
            continue
        shots.append(replace(shot, drop_row=row["row"]))
    order = {about.video: place for place, about in enumerate(videos)}
    return sorted(shots, key=lambda shot: (order[shot.video], shot.time_s))


def nearest(shots: Sequence[Shot], shot: Shot) -> Shot | None:
    """The one that a run would take for the same shot."""
    gaps_s = {
        place: gap_s
        for place, other in enumerate(shots)
        if (gap_s := abs(other.time_s - shot.time_s)) < SAME_SHOT_S and other.video == shot.video
    }
    return shots[min(gaps_s, key=gaps_s.__getitem__)] if gaps_s else None


def match_clips(shots: Sequence[Shot], clips: Sequence[Clip]) -> list[Clip | None]:
    """The cut clip of each shot of a video: that of its play, or else one of about its moment."""
    by_key = {clip.event["play_id"] or clip.event_s: clip for clip in clips}
    matched = [by_key.pop(shot.play_id or shot.time_s, None) for shot in shots]
    pairs = [
        (gap_s, place, key)
        for place, shot in enumerate(shots)
        if matched[place] is None
        for key, clip in by_key.items()
        if (gap_s := abs(clip.event_s - shot.time_s)) < SAME_SHOT_S
    ]
    for _, place, key in sorted(pairs, key=lambda pair: pair[0]):
        matched[place] = matched[place] or by_key.pop(key, None)
    return matched


def _logged(videos: Sequence[Any], rows: Sequence[Row], results: Results) -> Iterator[Shot]:
    """The plays that have a clip, or a time in events.csv."""
    events = (clip.event for about in videos for clip in results.clips[about.video])
    cut = {event["play_id"]: event for event in events if event["play_id"]}
    corrections = {row["play_id"]: row for row in rows}
    for play_id in cut | corrections:
        play = cut.get(play_id) or results.plays.get((videos[0].game, play_id), {})
        row = corrections.get(play_id, {})
        is_timed = pd.notna(row.get("time_s"))
        if not (is_timed or play_id in cut):
            continue
        moment, details = row if is_timed else play, _known(play) | _known(row)
        if is_timed:
            details.pop("confidence", None)
        is_dropped = row and (row["drop"] or not (is_timed or _known(row)))
        yield Shot(
            *(moment["video"], moment["time_s"], details, play_id),
            *(row.get("row"), row["row"] if is_dropped else None, is_timed),
        )


def _placed(row: Row, results: Results) -> Row:
    """A rough row, at the release that the shot finder saw."""
    seen = row["within_s"] > 0 and results.placed.get((row["video"], round(row["time_s"], 4)))
    return row | {"time_s": seen["time_s"], "seen": seen} if seen else row


def _given(row: Row) -> Shot:
    details, typed = _known(row.get("seen", {})) | _known(row), frozenset(_known(row))
    return Shot(row["video"], row["time_s"], details, row=row["row"], is_timed=True, typed=typed)


def _known(row: Mapping[str, Any]) -> Row:
    cells = {name: row.get(name, "") for name in (*CELLS, "text", "confidence")}
    return {name: value for name, value in cells.items() if value != "" and pd.notna(value)}
