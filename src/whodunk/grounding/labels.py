"""The actor's true box in each sampled frame, from the moments that boxes.csv annotates."""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.core.boxes import CORNERS, intersection
from whodunk.errors import raise_together
from whodunk.grounding.merging import SAME_SHOT_S
from whodunk.io import store
from whodunk.io.sheets import Sheets
from whodunk.io.sheets.box_tracks import SAME_MOMENT_S, interpolate, timed_boxes, tracks

ONE_SHOT_S = 2.0  # a shorter track was drawn for one event, the nearest
PAUSE_S = 0.3
log = logging.getLogger(__name__)


def label_frames(
    sheets: Sheets, frames_path: str | Path, events: pd.DataFrame, path: str | Path
) -> None:
    """Write `boxes` [clips, T, 4], NaN unless the actor is visible, and `annotated` [clips, T]."""
    with store.read(frames_path, "frames") as file:
        clips, times = store.read_table(file, "clips"), file["times_s"][()]
    boxes, annotated = true_boxes(sheets, clips, times, events)
    with store.create(path, "truth", {}) as file:
        file.update(boxes=boxes, annotated=annotated)


def true_boxes(
    sheets: Sheets, clips: pd.DataFrame, times: np.ndarray, events: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray]:
    boxes, annotated = np.full((*times.shape, 4), np.nan), np.zeros(times.shape, bool)
    problems: list[str] = []
    games = sheets.videos.game[sheets.videos.video.isin(events.video)].unique()
    for name, rows in (pair for game in games for pair in timed_boxes(sheets, game, problems)):
        here = np.flatnonzero(clips.video == name)
        dropped_s = events.time_s[(events.video == name) & (events.status == "dropped")].dropna()
        found = _beside_dropped(rows, clips.time_s.to_numpy()[here], times[here], dropped_s)
        boxes[here], annotated[here] = found
        for clip in here[~annotated[here].any(1)]:
            if (unused := rows.row[rows.time_s.between(*times[clip, [0, -1]])]).size:
                message = "Row %d of boxes.csv lies in the clip %s, but labels none of its frames."
                log.warning(message, unused.iloc[0], clips["clip"][clip])
    raise_together(problems)
    return boxes.astype(np.float32), annotated


def actor_boxes(
    rows: pd.DataFrame, events_s: np.ndarray, times_s: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For the clips of one video. Overlapping clips of two shots never share the one's boxes."""
    boxes, annotated = np.full((*times_s.shape, 4), np.nan), np.zeros(times_s.shape, bool)
    offsets = np.full(len(events_s), np.inf)
    for track in (piece for whole in tracks(rows) for piece in _by_event(whole, events_s)):
        first_s, last_s = track.time_s.min() - SAME_MOMENT_S, track.time_s.max() + SAME_MOMENT_S
        owners = (first_s <= events_s) & (events_s <= last_s)
        offset = np.abs(times_s.mean(1) - (first_s + last_s) / 2)
        if last_s - first_s < ONE_SHOT_S or not owners.any():
            touched = (times_s[:, 0] <= last_s) & (first_s <= times_s[:, -1])
            owners = touched & (offset == offset[touched].min(initial=np.inf))
        for clip in np.flatnonzero(owners & (offset < offsets)):
            offsets[clip] = offset[clip]
            boxes[clip], annotated[clip] = interpolate(track, times_s[clip])
    return boxes, annotated


def _beside_dropped(
    rows: pd.DataFrame, events_s: np.ndarray, times_s: np.ndarray, dropped_s: pd.Series
) -> tuple[np.ndarray, np.ndarray]:
    """A dropped shot keeps its boxes from its neighbours, unless one of them is that very shot."""
    rivals_s = np.array([t for t in dropped_s if (np.abs(events_s - t) >= SAME_SHOT_S).all()])
    if len(events_s) and len(rivals_s):
        offsets_s = np.median(times_s - events_s[:, None], 0)
        found = actor_boxes(
            rows, np.r_[events_s, rivals_s], np.r_[times_s, rivals_s[:, None] + offsets_s]
        )
        return found[0][: len(events_s)], found[1][: len(events_s)]
    return actor_boxes(rows, events_s, times_s)


def _by_event(track: pd.DataFrame, events_s: np.ndarray) -> Iterator[pd.DataFrame]:
    """Between two events, a pause or a jump in the boxes is a change of actor."""
    known_s, corners = track.time_s.to_numpy(), track[CORNERS].to_numpy()
    covered = events_s[
        (known_s[0] - SAME_MOMENT_S <= events_s) & (events_s <= known_s[-1] + SAME_MOMENT_S)
    ]
    middles_s = (known_s[:-1] + known_s[1:]) / 2
    between = (covered.min(initial=np.inf) < middles_s) & (middles_s < covered.max(initial=0))
    changes = (np.diff(known_s) > PAUSE_S) | (intersection(corners[:-1], corners[1:]) == 0)
    for _, piece in track.groupby(np.r_[0, between & changes].cumsum()):
        yield piece
