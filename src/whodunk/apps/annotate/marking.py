"""From marks on a clip's frames to an edit of boxes.csv."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from whodunk.apps.annotate.clips import Clip
from whodunk.apps.annotate.labels import COLUMNS, Mark, VideoLabels
from whodunk.core.boxes import CORNERS, clip_to, sizes
from whodunk.errors import UserError
from whodunk.io.sheets.box_tracks import SAME_MOMENT_S
from whodunk.io.sheets.edit import Edit

MIN_SHORT_SIDE_PX, MIN_LONG_SIDE_PX = 2, 8
SAME_FRAME_S = 0.002


def mark_frames(
    labels: VideoLabels, clip: Clip, marks: Mapping[int, Mark], next_id: int
) -> tuple[Edit, VideoLabels]:
    """The edit that makes the marks, and the labels after it. Added rows start at `next_id`.

    A cleared frame that would get a box from the rows on both sides is marked hidden.
    """
    cells = {clip.times_s[frame]: mark and _cells(mark, clip) for frame, mark in marks.items()}
    edit = _edit(labels, clip, cells)
    after = VideoLabels(_edited(labels.rows, edit, next_id), labels.releases, labels)
    now = after.marks(clip)
    if bridged := [at for at, mark in marks.items() if not mark and isinstance(now[at], tuple)]:
        return mark_frames(labels, clip, {**marks, **dict.fromkeys(bridged, "hidden")}, next_id)
    _check_written(after, clip, {time_s: new for time_s, new in cells.items() if new})
    _check_kept(labels, after, edit)
    return edit, after


def _cells(mark: Mark, clip: Clip) -> dict[str, Any]:
    if mark == "hidden":
        return dict.fromkeys(CORNERS, np.nan) | {"visible": False}
    box = clip_to(np.array(mark, float), *clip.size).round(1)
    if sizes(box).min() < MIN_SHORT_SIDE_PX or sizes(box).max() < MIN_LONG_SIDE_PX:
        raise UserError("That box is too small, or outside the picture. Draw it again.")
    return dict(zip(CORNERS, box.tolist(), strict=True)) | {"visible": True}


def _edit(labels: VideoLabels, clip: Clip, cells: Mapping[float, dict[str, Any] | None]) -> Edit:
    """The rows around a frame are changed in place, so that the user's own cells stay."""
    edit, shown, used = Edit(), labels.shown(clip), set(labels.rows.actor.unique())
    unused = (name for name in map(str, itertools.count()) if name not in used)
    actor = labels.actor(clip) or next(unused)
    taken_s = labels.rows.time_s[labels.rows.actor == actor].to_numpy()
    for time_s, new in cells.items():
        around, moment = shown[shown.frame_s == time_s], {"time_s": round(time_s, 4)}
        if new is None:
            edit.removed.update(around.index)
        elif not around.empty:
            edit.changed |= dict.fromkeys(around.index, new)
            if around.gap_s.iloc[0] >= SAME_FRAME_S:
                edit.changed[around.index[0]] = new | moment | {"frame": np.nan}
        elif (np.abs(taken_s - time_s) < SAME_FRAME_S).any():
            raise UserError(
                f"At {time_s:.2f} s, actor {actor} has a box that belongs to another clip. "
                "Give each clip's rows an `actor` of their own in boxes.csv."
            )
        else:
            edit.added.append({"video": clip.video, **moment, "actor": actor} | new)
    return edit


def _edited(rows: pd.DataFrame, edit: Edit, next_id: int) -> pd.DataFrame:
    old = rows.loc[list(edit.changed)].to_dict("index")
    written = {row_id: {**old[row_id], **cells} for row_id, cells in edit.changed.items()}
    written |= {row_id: dict(cells) for row_id, cells in enumerate(edit.added, next_id)}
    new = pd.DataFrame(written.values(), pd.Index(written, int), COLUMNS).astype(rows.dtypes)
    return pd.concat([rows.drop([*edit.removed, *edit.changed]), new])


def _check_written(after: VideoLabels, clip: Clip, cells: Mapping[float, dict[str, Any]]) -> None:
    at = after.clips.index(clip)
    for time_s, new in cells.items():
        frame, box = clip.times_s.searchsorted(time_s), [new[name] for name in CORNERS]
        same = np.allclose(after.boxes[at, frame], box, atol=1, equal_nan=True)
        if not (same and after.annotated[at, frame]):
            raise UserError(
                "The next run would not give that box to this clip, since another clip or actor "
                "lies nearer. Mark the frame of the release first, or click the actor."
            )


def _check_kept(before: VideoLabels, after: VideoLabels, edit: Edit) -> None:
    """Where clips overlap, a change to one row can hand a whole track to another clip."""
    differs = ~np.isclose(before.boxes, after.boxes, equal_nan=True).all(2)
    differs |= before.annotated != after.annotated
    for clip in itertools.compress(before.clips, differs.any(1)):
        kept = before.shown(clip).drop([*edit.removed, *edit.changed], errors="ignore")
        if kept.empty:
            continue
        lost = kept.drop(after.shown(clip).index, errors="ignore")
        # A row between two frames rightly goes unused once the row that it was joined to is gone.
        if len(lost) == len(kept) or (lost.gap_s <= SAME_MOMENT_S).any():
            raise UserError(
                f"The next run would then take other boxes away from {clip.name}, since another "
                "clip or actor lies near. Mark the frame hidden, or start over with Shift-X."
            )
