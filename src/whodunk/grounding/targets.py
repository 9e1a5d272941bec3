"""The true boxes of all clips, against their candidates."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from whodunk.core.boxes import iou
from whodunk.grounding.features.stored import StoredClips
from whodunk.io import store

HIT_IOU = 0.5
NOBODY = -1  # target of a boxed frame in which no candidate is the actor
UNKNOWN = -2  # target of a frame with only its clip's label


@dataclass(frozen=True)
class Truth:
    boxes: np.ndarray  # [clips, T, 4], NaN unless the actor is visible
    annotated: np.ndarray  # [clips, T]
    overlaps: np.ndarray  # [clips, T, K]: each candidate's IoU, 0 for padding

    @classmethod
    def read(cls, paths: Sequence[str | Path], clips: StoredClips) -> Self:
        parts = []
        for path in paths:
            with store.read(path, "truth") as file:
                parts.append((file["boxes"][()], file["annotated"][()]))
        boxes, annotated = map(np.concatenate, zip(*parts, strict=True))
        return cls(boxes, annotated, iou(clips.boxes, boxes[:, :, None]) * clips.mask)

    @property
    def visible(self) -> np.ndarray:
        """The frames that are scored."""
        return ~np.isnan(self.boxes[..., 0])

    @property
    def targets(self) -> np.ndarray:
        """Eq. 3's actor in each frame."""
        best = np.where(self.overlaps.max(-1) > HIT_IOU, self.overlaps.argmax(-1), NOBODY)
        return np.where(self.annotated, best, UNKNOWN)

    def hits(self, chosen: np.ndarray) -> np.ndarray:
        """For one candidate a frame, or -1."""
        overlap = np.take_along_axis(self.overlaps, chosen[..., None], -1)[..., 0]
        return (overlap > HIT_IOU) & (chosen >= 0)


def box_hits(boxes: np.ndarray, true_boxes: np.ndarray) -> np.ndarray:
    """The study's one measure. NaN, which is no box, is wrong."""
    return iou(boxes, true_boxes) > HIT_IOU
