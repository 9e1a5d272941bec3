"""People, the ball and the rim through a stretch of video, smooth and without gaps."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from whodunk.core.boxes import transform
from whodunk.vision.ball.path import link_ball, on_path
from whodunk.vision.observations import COLOUR_DIM, Observations
from whodunk.vision.tracker import Tracker

SMOOTHING_S = 0.06  # standard deviation; the detector's error changes faster than a player moves


@dataclass(frozen=True)
class Tracks:
    """K people in the N frames of `seen`.

    A track has a box throughout its take. Before its first detection and after its last, the box
    stays where it was in the arena.
    """

    seen: Observations
    ids: np.ndarray  # [K]
    takes: np.ndarray  # [K]
    boxes: np.ndarray  # [K, N, 4]
    scores: np.ndarray  # [K, N], 0 where the person was not detected
    colours: np.ndarray  # [K, COLOUR_DIM]
    ball: np.ndarray  # [N, 3]: x, y and score, which is 0 where it is unseen

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, people: np.ndarray) -> Self:
        own = ("ids", "takes", "boxes", "scores", "colours")
        return replace(self, **{name: getattr(self, name)[people] for name in own})

    def at(self, times_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Boxes [T, K, 4] at moments of the video, and [T, K] whether each is of that take."""
        weights, nearest = blend(self.seen, times_s)
        boxes = np.einsum("tn,knc->tkc", weights, self.boxes, optimize=True)
        return boxes, self.seen.takes[nearest, None] == self.takes


def link_tracks(seen: Observations, ids: np.ndarray | None = None) -> Tracks:
    """`ids` are those of a `Tracker` that has seen the video before this stretch too."""
    ids = Tracker().update(seen) if ids is None else ids
    rows, slots = np.nonzero(ids >= 0)
    names, people = np.unique(ids[rows, slots], return_inverse=True)
    times_s, shape = seen.play_s, (len(names), len(seen))
    boxes, scores, takes = np.zeros((*shape, 4)), np.zeros(shape), np.zeros(len(names), int)
    colours = np.zeros((len(names), COLOUR_DIM))
    boxes[people, rows] = transform(seen.boxes[rows, slots], np.linalg.inv(seen.cameras[rows]))
    scores[people, rows], takes[people] = seen.scores[rows, slots], seen.takes[rows]
    np.add.at(colours, people, seen.colours[rows, slots] * seen.scores[rows, slots, None])
    for track, found in zip(boxes, scores > 0, strict=True):
        track[:] = np.transpose([np.interp(times_s, times_s[found], c) for c in track[found].T])
    boxes = transform(_smoothed(boxes, scores + 0.05, times_s), seen.cameras)
    path = link_ball(seen.balls, times_s, seen.cameras, seen.takes, seen.size[1])
    colours /= scores.sum(1, keepdims=True)
    return Tracks(seen, names, takes, boxes, scores, colours, on_path(seen.balls, path))


def _smoothed(values: np.ndarray, trust: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    """Local linear regression of [K, N, 4]. A local mean would lag where the trust is uneven."""
    lags = (times_s - times_s[:, None]) / SMOOTHING_S
    kernel, trust = np.exp(-(lags**2) / 2), trust[..., None]
    s0, s1, s2 = ((kernel * lags**power) @ trust for power in range(3))
    t0, t1 = ((kernel * lags**power) @ (trust * values) for power in range(2))
    s2 += 1e-3 * s0  # a lone frame has no slope
    return np.asarray((s2 * t0 - s1 * t1) / (s0 * s2 - s1**2))


def blend(seen: Observations, times_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights [T, N] that interpolate rows of `seen`, never across a cut, and the nearest rows."""
    places = np.interp(times_s, seen.times_s, np.arange(len(seen)))
    before, after = np.floor(places).astype(int), np.ceil(places).astype(int)
    places = np.where(seen.takes[before] == seen.takes[after], places, places.round())
    weights = np.maximum(1 - np.abs(places[:, None] - np.arange(len(seen))), 0)
    return weights, places.round().astype(int)
