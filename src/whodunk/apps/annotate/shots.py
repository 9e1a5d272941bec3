"""A game's shots as the next run will list them, and the rows of events.csv behind each."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from whodunk.apps.annotate.clips import Clip
from whodunk.apps.annotate.results import Results
from whodunk.grounding.merging import CELLS, SAME_SHOT_S, Row, filled, merge_events, twin_index

SHOWN = (*CELLS, "text", "confidence")


@dataclass(frozen=True)
class Shot:
    """`row` describes it and `drop_row` drops it. Both are ids in the snapshot of events.csv."""

    video: str
    time_s: float
    details: Mapping[str, Any]  # those of `SHOWN` that are known
    play_id: str = ""
    row: int | None = None
    drop_row: int | None = None
    is_timed: bool = False  # whether the row of a logged play gives its release
    known_s: float | None = None  # of the logged or found shot that it is or replaces
    typed: frozenset[str] = frozenset()  # the details that its row holds itself

    @property
    def dropped(self) -> bool:
        return self.drop_row is not None


def list_shots(videos: Sequence[Any], rows: Sequence[Row], results: Results) -> list[Shot]:
    """For one game's rows of videos.csv and events.csv. Dropped shots are among them."""
    plays = _plays(videos, rows, results) if videos[0].plays else None
    found = (row for about in videos for row in results.found[about.video].values())
    events = merge_events(rows, plays, found, results.placed)
    listed = (_shot(event) for event in events if not event["reason"] or event.get("dropped_by"))
    shots = [shot for shot in listed if not math.isnan(shot.time_s)]
    order = {about.video: place for place, about in enumerate(videos)}
    return sorted(shots, key=lambda shot: (order[shot.video], shot.time_s))


def nearest(shots: Sequence[Shot], shot: Shot) -> Shot | None:
    """The one that a run would take for the same shot."""
    index = twin_index(((s.video, s.time_s) for s in shots), shot.video, shot.time_s)
    return None if index is None else shots[index]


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


def _plays(videos: Sequence[Any], rows: Sequence[Row], results: Results) -> Iterator[Row]:
    """The plays that have a clip, and those without one to which a row may give a time."""
    events = (clip.event for about in videos for clip in results.clips[about.video])
    cut = {event["play_id"]: dict(event) for event in events if event["play_id"]}
    yield from cut.values()
    for row in rows:
        if row["play_id"] and row["play_id"] not in cut:
            play = results.plays.get((row["game"], row["play_id"]), {})
            yield play | {"play_id": row["play_id"], "video": row["video"], "time_s": math.nan}


def _shot(event: Row) -> Shot:
    given, dropped_by = event.get("given", {}), event.get("dropped_by", {})
    play_id, details = event["play_id"] if event["source"] == "log" else "", filled(event, SHOWN)
    if dropped_by and not (given or play_id):  # the row that drops it describes it too
        given = dropped_by
        details |= filled(given["seen"], SHOWN) | given["typed"]
    # A play that is dropped by its id alone has no time, and is shown where it was cut.
    is_untimed = play_id and math.isnan(event["time_s"])
    return Shot(
        video=event["video"],
        time_s=event["known_s" if is_untimed else "time_s"],
        details=details,
        play_id=play_id,
        row=given.get("row"),
        drop_row=dropped_by.get("row"),
        is_timed=event.get("is_timed", False),
        known_s=event.get("known_s"),
        typed=frozenset(given.get("typed", ())),
    )
