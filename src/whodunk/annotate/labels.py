"""A video's rows of boxes.csv as the next run will read them, and the edits that change them."""

import itertools
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd

from whodunk.annotate.clips import Clip
from whodunk.boxes import CORNERS, clip_to, sizes
from whodunk.errors import UserError
from whodunk.sheets.edit import Edit
from whodunk.truth import NEARBY_S, SAME_MOMENT_S, actor_boxes

Mark = tuple[float, float, float, float] | Literal["hidden"] | None
LEAST_SIDE_PX = 2
SAME_FRAME_S = 0.002


class VideoLabels:
    """`rows` all have `time_s`. `releases` has every clip of the video."""

    def __init__(self, rows: pd.DataFrame, releases: Mapping[Clip, float]) -> None:
        self.rows, self.clips = rows, list(releases)
        self.events_s = np.array(list(releases.values()))
        self.times_s = np.array([clip.times_s for clip in releases])
        self.boxes, self.annotated = self._read(rows)

    def marks(self, clip: Clip) -> list[Mark]:
        at = self.clips.index(clip)
        return [
            ("hidden" if np.isnan(box).any() else tuple(box.round(1).tolist())) if known else None
            for box, known in zip(self.boxes[at], self.annotated[at], strict=True)
        ]

    def given(self, clip: Clip) -> np.ndarray:
        """[T]: the frames that have a row, and are not merely between two."""
        at = self.clips.index(clip)
        known_s = self.rows.time_s[self.rows.actor == self._actor(at)].to_numpy()
        return (np.abs(known_s - clip.times_s[:, None]) <= SAME_MOMENT_S).any(1)

    def edit(self, clip: Clip, marks: Mapping[int, Mark]) -> Edit:
        """Each mark, by frame, replaces the rows around its frame. None only removes them."""
        at, edit = self.clips.index(clip), Edit()
        actor = self._actor(at)
        if actor is None:
            used = set(self.rows.actor)
            actor = next(name for name in map(str, itertools.count()) if name not in used)
        own = self.rows[self.rows.actor == actor]
        distances = np.abs(own.time_s.to_numpy()[:, None] - clip.times_s)
        reach_s = max(np.diff(clip.times_s).max(initial=0) / 2, SAME_MOMENT_S)
        nearest_s = np.where(distances.min(1) <= reach_s, clip.times_s[distances.argmin(1)], np.nan)

        written = []
        for time_s, mark in {clip.times_s[frame]: mark for frame, mark in marks.items()}.items():
            around = own[nearest_s == time_s]
            edit.removed |= set(around.row)
            if mark is None:
                continue
            cells = _cells(mark, clip)
            written.append(
                {"video": clip.video, "time_s": round(time_s, 4), "actor": actor} | cells
            )
            same = around.row[(around.time_s - time_s).abs() < SAME_FRAME_S].tolist()
            if same:  # changed in place, for the sake of its other columns
                edit.changed[same[0]] = cells
            else:
                edit.added.append(written[-1])
        if written:
            self._check(at, self.rows[~self.rows.row.isin(edit.removed)], pd.DataFrame(written))
        edit.removed -= set(edit.changed)
        return edit

    def _read(self, rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        return actor_boxes(rows, self.events_s, self.times_s)

    def _near(self, at: int, rows: pd.DataFrame) -> pd.DataFrame:
        """All rows of the actors that could reach a clip."""
        near = rows.time_s.between(self.times_s[at, 0] - NEARBY_S, self.times_s[at, -1] + NEARBY_S)
        return rows[rows.actor.isin(rows.actor[near])]

    def _actor(self, at: int) -> str | None:
        """Whose rows give a clip its boxes."""
        for actor, rows in self._near(at, self.rows).groupby("actor"):
            boxes, annotated = self._read(rows)
            if annotated[at].any() and np.array_equal(boxes[at], self.boxes[at], equal_nan=True):
                return str(actor)
        return None

    def _check(self, at: int, kept: pd.DataFrame, written: pd.DataFrame) -> None:
        boxes, annotated = self._read(self._near(at, pd.concat([kept, written], ignore_index=True)))
        frames = np.abs(written.time_s.to_numpy()[:, None] - self.times_s[at]).argmin(1)
        same = np.allclose(boxes[at, frames], written[CORNERS], atol=1, equal_nan=True)
        if not (same and annotated[at, frames].all()):
            raise UserError(
                "The next run would not give that box to this clip, since another clip or actor "
                "lies nearer. Mark the frame of the release first, or click the actor."
            )


def _cells(mark: Mark, clip: Clip) -> dict[str, Any]:
    if mark == "hidden":
        return dict.fromkeys(CORNERS, np.nan) | {"visible": False}
    box = clip_to(np.array(mark, float), *clip.size).round(1)
    if sizes(box).min() < LEAST_SIDE_PX:
        raise UserError("That box is too small, or outside the picture. Draw it again.")
    return dict(zip(CORNERS, box.tolist(), strict=True)) | {"visible": True}
