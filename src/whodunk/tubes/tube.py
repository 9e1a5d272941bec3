"""Tubes: a box on each frame of a stretch of video."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from whodunk.core.boxes import CORNERS, area, iou


@dataclass(frozen=True, eq=False)
class Tubes:
    """The tubes of one video. Proposals come best first, and there may be none."""

    boxes: np.ndarray  # [N, frames, 4] in displayed pixels, NaN where a tube is absent

    def __post_init__(self) -> None:
        object.__setattr__(self, "boxes", np.asarray(self.boxes, np.float32))
        if self.boxes.ndim != 3 or self.boxes.shape[2] != 4:
            raise ValueError(f"Tubes have the shape [N, frames, 4], not {list(self.boxes.shape)}.")

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, index: int | slice | list[int] | np.ndarray) -> "Tubes":
        return Tubes(self.boxes[np.atleast_1d(np.arange(len(self))[index])])

    @property
    def frame_count(self) -> int:
        return int(self.boxes.shape[1])

    @property
    def present(self) -> np.ndarray:
        """[N, frames], true where a tube has a box."""
        return ~np.isnan(self.boxes[..., 0])

    @property
    def volumes(self) -> np.ndarray:
        """[N], the sum of each tube's box areas."""
        return np.nansum(area(self.boxes), axis=1)

    def iou(self, other: "Tubes") -> np.ndarray:
        """[N, M]: the sum of box IoU over shared frames, over the number of frames in either."""
        ours, theirs = self.present, other.present
        overlap = np.zeros((len(self), len(other)))
        either = overlap + ours.sum(axis=1)[:, None] + theirs.sum(axis=1)
        for frame in range(min(self.frame_count, other.frame_count)):
            overlap += iou(self.boxes[:, None, frame], other.boxes[:, frame])
            either -= ours[:, None, frame] & theirs[:, frame]
        return overlap / np.maximum(either, 1)

    def to_table(self) -> pd.DataFrame:
        """A row a box: tube, frame and corners."""
        tube, frame = np.nonzero(self.present)
        corners = dict(zip(CORNERS, self.boxes[tube, frame].T, strict=True))
        return pd.DataFrame({"tube": tube, "frame": frame, **corners})
