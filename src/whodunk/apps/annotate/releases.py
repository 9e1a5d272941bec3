"""Each clip's release as events.csv has it now, which the next run will cut around."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from whodunk.apps.annotate.clips import Clip
from whodunk.errors import UserError
from whodunk.io.sheets.edit import Edit

MAX_MOVE_S = 10.0


@dataclass(frozen=True)
class EventTime:
    time_s: float
    row: int | None = None  # its id in the snapshot of events.csv
    timed: bool = True  # False if that row names only the class


def find_releases(clips: list[Clip], events: pd.DataFrame) -> dict[Clip, EventTime]:
    """For the clips and rows of one game. A clip whose event is gone from its video has none."""
    corrections = {row.play_id: row for row in events.itertuples()}
    found = {}
    for clip in clips:
        if clip.play_id and clip.play_id not in corrections:
            found[clip] = EventTime(clip.event_s)
        elif clip.play_id:
            row = corrections[clip.play_id]
            if pd.isna(row.time_s) and row.action:
                found[clip] = EventTime(clip.event_s, row.row, timed=False)
            elif row.video == clip.video and pd.notna(row.time_s):
                found[clip] = EventTime(row.time_s, row.row)

    # An event without an id is known only by its time, and that may have moved.
    direct = list(events[events.play_id == ""].itertuples())
    pairs = [
        (abs(row.time_s - clip.event_s), clip, EventTime(row.time_s, row.row))
        for clip in clips
        for row in direct
        if not clip.play_id and row.video == clip.video
        if row.time_s == clip.event_s or row.action == clip.action
    ]
    taken = set()
    for moved_s, clip, release in sorted(pairs, key=lambda pair: pair[0]):
        if moved_s <= MAX_MOVE_S and clip not in found and release not in taken:
            found[clip] = release
            taken.add(release)
    return {clip: found[clip] for clip in clips if clip in found}


def release_edit(clip: Clip, release: EventTime, time_s: float) -> Edit:
    if abs(time_s - clip.event_s) > MAX_MOVE_S:
        raise UserError(f"A release moves at most {MAX_MOVE_S:g} s here. Edit events.csv instead.")
    if release.row is None:
        return Edit([{"video": clip.video, "time_s": time_s, "play_id": clip.play_id}])
    video = {} if release.timed else {"video": clip.video}  # it may name another of the game
    return Edit(changed={release.row: {"time_s": time_s, **video}})


def check_releases(found: Mapping[Clip, EventTime], wanted: Mapping[Clip, float]) -> None:
    """Refuse a move after which a clip would be matched with another clip's row."""
    for clip, time_s in wanted.items():
        if clip not in found or found[clip].time_s != time_s:
            raise UserError(
                f"The event of {clip.name} could then be taken for its neighbour's. "
                "Cut the clips again with `whodunk run` first, or edit events.csv."
            )
