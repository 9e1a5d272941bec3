"""A video's rows of boxes.csv as the next run will read them."""

from collections.abc import Mapping
from typing import Literal, Self

import numpy as np
import pandas as pd
from pandas.util import hash_pandas_object

from whodunk.apps.annotate.clips import Clip
from whodunk.core.boxes import CORNERS
from whodunk.grounding.labels import actor_boxes
from whodunk.io.sheets.box_tracks import NEARBY_S, SAME_MOMENT_S

Mark = tuple[float, float, float, float] | Literal["hidden"] | None
COLUMNS = ["time_s", *CORNERS, "visible", "actor"]
STRETCH_GAP_S = NEARBY_S + SAME_MOMENT_S


class VideoLabels:
    """`rows` has `COLUMNS`, and the rows' ids as its index. `releases` has every clip of the video.

    Reading boxes is slow, so those of `earlier` are kept for each clip whose stretch is unchanged.
    """

    def __init__(
        self, rows: pd.DataFrame, releases: Mapping[Clip, float], earlier: Self | None = None
    ) -> None:
        self.rows, self.releases, self.clips = rows, releases, list(releases)
        self._actors: dict[Clip, str | None] = {}
        self.events_s = np.array(list(releases.values()))
        self.times_s = np.array([clip.times_s for clip in releases])
        self._row_stretch, self._clip_stretch = _stretches(
            rows.time_s.to_numpy(), np.c_[self.times_s, self.events_s]
        )
        sums = np.zeros(len(rows) + len(releases), np.uint64)
        np.add.at(sums, self._row_stretch, hash_pandas_object(rows, index=False).to_numpy())
        np.add.at(sums, self._clip_stretch, hash_pandas_object(pd.Series(self.events_s)).to_numpy())
        self._hashes: np.ndarray = sums[self._clip_stretch]

        self.boxes: np.ndarray = np.full((*self.times_s.shape, 4), np.nan)
        self.annotated: np.ndarray = np.zeros(self.times_s.shape, bool)
        stale = np.ones(len(releases), bool)
        if earlier is not None and earlier.clips == self.clips:
            self.boxes[:], self.annotated[:] = earlier.boxes, earlier.annotated
            stale = self._hashes != earlier._hashes
        if stale.any():
            found = self._read(rows[np.isin(self._row_stretch, self._clip_stretch[stale])])
            self.boxes[stale], self.annotated[stale] = found[0][stale], found[1][stale]

    def marks(self, clip: Clip) -> list[Mark]:
        at = self.clips.index(clip)
        return [
            ("hidden" if np.isnan(box).any() else tuple(box.round(1).tolist())) if known else None
            for box, known in zip(self.boxes[at], self.annotated[at], strict=True)
        ]

    def actor(self, clip: Clip) -> str | None:
        """Whose rows give a clip its boxes."""
        if clip not in self._actors:
            self._actors[clip] = self._find_actor(clip)
        return self._actors[clip]

    def shown(self, clip: Clip) -> pd.DataFrame:
        """The actor's rows around the clip's marked frames, the nearest first.

        `frame_s` is the time of a row's frame, and `gap_s` its distance from it.
        """
        own = self.rows[self.rows.actor == self.actor(clip)]
        gaps_s = np.abs(own.time_s.to_numpy()[:, None] - clip.times_s)
        gaps_s[:, ~self.annotated[self.clips.index(clip)]] = np.inf
        own = own.assign(frame_s=clip.times_s[gaps_s.argmin(1)], gap_s=gaps_s.min(1))
        reach_s = max(np.diff(clip.times_s).max(initial=0) / 2, SAME_MOMENT_S)
        return own[own.gap_s <= reach_s].sort_values("gap_s", kind="stable")

    def _find_actor(self, clip: Clip) -> str | None:
        at = self.clips.index(clip)
        rows = self.rows[self._row_stretch == self._clip_stretch[at]]
        near = rows.time_s.between(clip.times_s[0] - NEARBY_S, clip.times_s[-1] + NEARBY_S)
        for actor, own in rows[rows.actor.isin(rows.actor[near])].groupby("actor"):
            boxes, annotated = self._read(own)
            if annotated[at].any() and np.array_equal(boxes[at], self.boxes[at], equal_nan=True):
                return str(actor)
        return None

    def _read(self, rows: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        return actor_boxes(rows, self.events_s, self.times_s)


def _stretches(rows_s: np.ndarray, clips_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The stretch of each row [R] and clip [C, moments]: the video, cut where no track can join."""
    starts_s, ends_s = np.r_[rows_s, clips_s.min(1)], np.r_[rows_s, clips_s.max(1)]
    order = starts_s.argsort()
    gaps_s = starts_s[order][1:] - np.maximum.accumulate(ends_s[order])[:-1]
    stretch = np.r_[0, gaps_s > STRETCH_GAP_S].cumsum()[order.argsort()]
    return stretch[: len(rows_s)], stretch[len(rows_s) :]
