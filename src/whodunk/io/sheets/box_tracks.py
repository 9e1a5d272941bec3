"""The rows of boxes.csv as tracks, with a box at any moment between them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from whodunk.core.boxes import CORNERS, area, clip_to, sizes
from whodunk.io.sheets import Sheets
from whodunk.io.video.read import Video

NEARBY_S = 1.0  # annotated moments further apart than this are not joined
SAME_MOMENT_S = 0.045  # a box holds this long before a track's first moment and after its last
CUT_RATIO = 2.0  # a box that grows or shrinks this much has a camera cut in between
MIN_INSIDE = 0.25  # share of a box's area; with less it was drawn on another size of picture


def timed_boxes(
    sheets: Sheets, game: str, problems: list[str]
) -> Iterator[tuple[str, pd.DataFrame]]:
    """The boxes of each of a game's videos, all with `time_s`, checked against that video."""
    paths = sheets.paths
    for name, rows in sheets.boxes[sheets.boxes.game == game].groupby("video"):
        with Video(paths[name]) as video:
            if rows.time_s.isna().any():
                times = dict(enumerate(video.frame_times()))
                rows = rows.assign(time_s=rows.time_s.fillna(rows.frame.map(times)))
            problems += [
                f"{sheets.folder / 'boxes.csv'}, row {row}: {fault}"
                for row, fault in _outside(rows, video, str(name))
            ]
        yield str(name), rows


def tracks(rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    for _, moments in rows.dropna(subset="time_s").sort_values("time_s").groupby("actor"):
        for _, track in moments.groupby((moments.time_s.diff() > NEARBY_S + 1e-3).cumsum()):
            yield track


def interpolate(track: pd.DataFrame, times_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    known_s = track.time_s.to_numpy()
    known = np.where(track.visible.to_numpy()[:, None], track[CORNERS].to_numpy(), np.nan)
    after = np.searchsorted(known_s, times_s).clip(max=len(known_s) - 1)
    before = (after - 1).clip(min=0)
    between = (known_s[before] < times_s) & (times_s < known_s[after])
    growth = sizes(known[after])[:, 1] / sizes(known[before])[:, 1]
    smooth = between & (np.abs(np.log(growth)) < np.log(CUT_RATIO))
    hidden = between & np.isnan(known[before, 0]) & np.isnan(known[after, 0])

    nearest = np.abs(known_s - times_s[:, None]).argmin(1)
    on_moment = np.abs(known_s[nearest] - times_s) <= SAME_MOMENT_S
    boxes = np.where(on_moment[:, None], known[nearest], np.nan)
    share = (times_s - known_s[before])[smooth] / (known_s[after] - known_s[before])[smooth]
    start, end = known[before][smooth], known[after][smooth]
    boxes[smooth] = start + share[:, None] * (end - start)
    return boxes, smooth | hidden | on_moment


def _outside(rows: pd.DataFrame, video: Video, name: str) -> Iterator[tuple[int, str]]:
    for row in rows.row[~(rows.time_s <= video.duration_s)]:
        yield (
            row,
            (
                f"the moment is past the end of {name}, which lasts {video.duration_s:.2f} s. "
                "Count `time_s` from its first frame, and `frame` from 0."
            ),
        )
    corners = rows[CORNERS].to_numpy()
    inside = area(clip_to(corners, video.width, video.height))
    for row in rows.row[rows.visible & (inside < MIN_INSIDE * area(corners))]:
        yield (
            row,
            (
                f"the box lies outside {name}, which is {video.width}x{video.height}. "
                "Give pixels of the frame as displayed."
            ),
        )
