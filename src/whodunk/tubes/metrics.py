"""Video-mAP and MSERO."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Detection(NamedTuple):
    video: str
    score: float
    overlaps: np.ndarray  # tube IoU with each true tube of this class in the video; may be empty


def average_precision(
    detections: Iterable[Detection],
    truths: ArrayLike,
    threshold: float,
    copies: Mapping[str, np.ndarray] | None = None,
) -> np.ndarray:
    """The area under the precision envelope of one class, which has `truths` true tubes.

    Best score first, a detection claims the unclaimed true tube that it overlaps most. For a
    bootstrap, `copies` counts each video in each draw, and `truths` and the result are by draw.
    """
    claimed: dict[str, np.ndarray] = {}
    ranked = sorted(detections, key=lambda detection: -detection.score)
    hits = np.zeros(len(ranked), dtype=bool)
    for rank, (video, _, overlaps) in enumerate(ranked):
        taken = claimed.setdefault(video, np.zeros(len(overlaps), dtype=bool))
        free = np.where(taken, -1, overlaps)
        if free.size and free.max() >= threshold:
            hits[rank] = taken[free.argmax()] = True
    # Equal scores share the precision at their end, so the order of the videos cannot matter.
    scores = -np.array([detection.score for detection in ranked])
    last = np.searchsorted(scores, scores, side="right") - 1
    counts = np.array([copies[detection.video] if copies else 1 for detection in ranked]).T
    found = hits * counts
    precision = found.cumsum(-1)[..., last] / np.maximum(counts.cumsum(-1)[..., last], 1)
    envelope = np.maximum.accumulate(precision[..., ::-1], axis=-1)[..., ::-1]
    return (envelope * found).sum(-1) / np.where(truths, truths, np.nan)


def msero(values: Sequence[np.ndarray], overlaps: Sequence[np.ndarray]) -> float:
    """Eq. 5: the mean squared gap between the best-fitting tube's value and the highest value.

    Each video gives a value and an IoU for each of its tubes.
    """
    pairs = zip(values, overlaps, strict=True)
    return float(np.mean([(value[fit.argmax()] - value.max()) ** 2 for value, fit in pairs]))
