"""The boxes of a user's own method, read from a file in the form of boxes.csv."""

import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError, raise_together
from whodunk.grounding.labels import actor_boxes
from whodunk.grounding.settings import ProtocolSettings
from whodunk.io.sheets import Sheets, cells
from whodunk.io.sheets.box_tracks import interpolate, tracks
from whodunk.io.sheets.columns import COLUMNS, Column, read_sheet
from whodunk.io.sheets.faults import box_faults, fault_messages
from whodunk.io.sheets.linking import link_videos, resolve
from whodunk.io.video.read import Video

NO_DRAW = -1  # the repeat of a run that has seen no drawn box, and so counts in every repeat
_whole = partial(cells.frame_number, what="whole number")
_COLUMNS = COLUMNS["boxes.csv"] | {
    "event_s": Column(cells.seconds, float, math.nan),
    "level": Column(_whole, int, 0),
    "repeat": Column(_whole, int, NO_DRAW),
}


@dataclass(frozen=True)
class MethodRun:
    level: int
    repeat: int
    boxes: np.ndarray  # [clips, T, 4], NaN where it gives none


def read_method(path: str | Path, sheets: Sheets, protocol: ProtocolSettings) -> pd.DataFrame:
    """Its rows, all with `time_s`. One without corners says that there is nobody."""
    path, problems = Path(path).expanduser(), list[str]()
    if not path.exists():
        raise UserError(f"{path} does not exist. Give a file of boxes in the form of boxes.csv.")
    rows = read_sheet(path, problems, _COLUMNS)
    raise_together(problems)
    if rows[CORNERS].isna().all(axis=None):
        raise UserError(f"{path} holds no box. Give the corners in the columns x1, y1, x2 and y2.")
    rows = link_videos(_also_from_here(rows, sheets), sheets.videos, sheets.folder)
    rows["visible"] &= rows[CORNERS].notna().any(axis=1)
    rows["actor"] = rows.actor.where(rows.event_s.isna(), rows.event_s.astype(str))
    drawn = rows.repeat != NO_DRAW
    faults = [
        *(fault for _, run in rows.groupby(["level", "repeat"]) for fault in box_faults(run)),
        (
            rows[rows.game == ""].drop_duplicates("video"),
            "{video} is not in videos.csv. Spell it as it is there.",
        ),
        (
            rows[~rows.level.isin([0, *protocol.levels])].drop_duplicates("level"),
            f"the study has no level {{level}}. Give one of {protocol.levels}, or 0 for no boxes.",
        ),
        (
            rows[rows.repeat >= protocol.repeats].drop_duplicates("repeat"),
            f"the study has no repeat {{repeat}}. Count them from 0 to {protocol.repeats - 1}.",
        ),
        (
            rows[~drawn & ((rows.level > 0) | drawn.groupby(rows.level).transform("any"))][:1],
            "`repeat` is empty. Give the repeat in draws.csv that this box comes from.",
        ),
    ]
    raise_together(list(fault_messages(path, faults)))
    return _timed(rows, sheets, path)


def method_runs(rows: pd.DataFrame, clips: pd.DataFrame, times_s: np.ndarray) -> list[MethodRun]:
    """The method's boxes at the sampled frames `times_s` [clips, T], by level and repeat."""
    runs = []
    for (level, repeat), run in rows.groupby(["level", "repeat"]):
        boxes = np.full((*times_s.shape, 4), np.nan)
        for video, own in run.groupby("video"):
            if (here := (clips.video == video).to_numpy()).any():
                boxes[here] = _at_frames(own, clips.time_s.to_numpy()[here], times_s[here])
        runs.append(MethodRun(int(level), int(repeat), boxes))
    return runs


def _at_frames(rows: pd.DataFrame, events_s: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    if rows.event_s.isna().any():
        return _shared_out(rows, events_s, times_s)
    named_s = rows.event_s.unique()
    nearest_s = named_s[np.abs(named_s - events_s[:, None]).argmin(1)]
    own = (rows[rows.event_s == event_s].sort_values("time_s") for event_s in nearest_s)
    return np.array([interpolate(*clip)[0] for clip in zip(own, times_s, strict=True)])


def _shared_out(rows: pd.DataFrame, events_s: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    """A clip takes its own track, as with true boxes, and any other where that one has ended."""
    boxes, given = actor_boxes(rows, events_s, times_s)
    for track in tracks(rows):
        left = ~given
        boxes[left], given[left] = interpolate(track, times_s[left])
    return boxes


def _also_from_here(rows: pd.DataFrame, sheets: Sheets) -> pd.DataFrame:
    """`locate` names a video as it was typed, which counts from the folder where it ran."""
    listed = set(sheets.videos.path)
    unlisted = (name for name in set(rows.video) if resolve(sheets.folder, name) not in listed)
    found = {name: path for name in unlisted if (path := resolve(Path(), name)) in listed}
    return rows.assign(video=rows.video.replace(found))


def _timed(rows: pd.DataFrame, sheets: Sheets, path: Path) -> pd.DataFrame:
    paths = sheets.paths
    for name, numbered in rows[rows.time_s.isna()].groupby("video"):
        with Video(paths[name]) as video:
            times_s = dict(enumerate(video.frame_times()))
        rows.loc[numbered.index, "time_s"] = numbered.frame.map(times_s)
    for row in rows[rows.time_s.isna()][:1].itertuples():
        raise UserError(
            f"{path}, row {row.row}: {row.video} has no frame {row.frame:.0f}. Count from 0."
        )
    return rows
