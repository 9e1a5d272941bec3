"""Giving each detected person an identity that lasts from frame to frame.

As in SORT (Bewley et al., 2016), a Kalman filter predicts each track and the Hungarian algorithm
matches it. Faint detections may continue a track but not start one (ByteTrack, Zhang et al.,
2022), and the camera's motion is removed first (BoT-SORT, Aharon et al., 2022). The cost is a
likelihood of place, size and kit colour, since overlap alone swaps a shooter with his defender.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment

from whodunk.core.boxes import centres, iou, sizes, transform
from whodunk.vision.observations import COLOUR_DIM, Observations

MIN_SCORE, MIN_START_SCORE = 0.08, 0.25
DOUBLE_PENALTY = 0.25  # on the score that starts a track, for each unit of IoU with a better box
MAX_LOST_S = 0.43
MAX_COST = 7.0
# Lengths are in the person's own height.
JITTER = 0.06  # of a detection's centre
START_SPEED = 1.2  # a second
SPEED_CHANGE = 1.0  # in a second
# Each of these changes costs 1.
RESIZING = np.array([1.0, 0.4])  # of the log of width and height; arms change the width freely
RECOLOURING = 8.0  # 8-bit Lab

TRACK = np.dtype(
    [
        *[("id", int), ("seen_s", float), ("colour", float, COLOUR_DIM), ("size", float, 2)],
        *[("centre", float, 2), ("velocity", float, 2)],
        ("covariance", float, (2, 2)),  # of place and velocity, the same along both axes
    ]
)


class Tracker:
    """Feed it one stretch after another, and identities carry over."""

    def __init__(self) -> None:
        self._tracks, self._next_id = np.zeros(0, TRACK), 0
        self._time_s, self._camera, self._take = 0.0, np.eye(3), 0

    def update(self, seen: Observations) -> np.ndarray:
        """[N, MAX_PEOPLE]: the track of each detection, or -1."""
        ids = np.full(seen.scores.shape, -1)
        for row, time_s in enumerate(seen.play_s):
            self._predict(time_s, seen.cameras[row], seen.takes[row])
            kept = seen.scores[row] >= MIN_SCORE
            found = (values[row, kept] for values in (seen.boxes, seen.scores, seen.colours))
            if kept.any():
                ids[row, kept] = self._correct(*found)
        return ids

    def _predict(self, time_s: float, camera: np.ndarray, take: int) -> None:
        lost_s = self._time_s - self._tracks["seen_s"]  # as of the last frame, however long ago
        alive = (lost_s < MAX_LOST_S) & (take == self._take)
        tracks, dt = self._tracks[alive], time_s - self._time_s
        motion, step = camera @ np.linalg.inv(self._camera), np.array([[1, dt], [0, 1]])
        tracks["centre"] = transform(tracks["centre"] + dt * tracks["velocity"], motion)
        tracks["velocity"] = tracks["velocity"] @ motion[:2, :2].T
        tracks["size"] *= np.sqrt(np.linalg.det(motion))
        noise = SPEED_CHANGE**2 * np.array([[dt**3 / 3, dt**2 / 2], [dt**2 / 2, dt]])
        tracks["covariance"] = step @ tracks["covariance"] @ step.T + noise
        self._tracks, self._time_s, self._camera, self._take = tracks, time_s, camera, take

    def _correct(self, boxes: np.ndarray, scores: np.ndarray, colours: np.ndarray) -> np.ndarray:
        tracks, extents = self._tracks, np.maximum(sizes(boxes), 1)
        variance = tracks["covariance"][:, :1, 0] + (JITTER * (1.5 - scores)) ** 2
        error = centres(boxes) - tracks["centre"][:, None]
        distance = (error / tracks["size"][:, None, 1:]) ** 2 @ [1, 0.6] / variance
        cost = 3 * np.log1p(distance / 4) + np.log(variance / JITTER**2) - 1.5 * np.log(scores)
        cost += (np.abs(np.log(extents / tracks["size"][:, None])) / RESIZING).sum(-1)
        cost += np.abs(colours - tracks["colour"][:, None]).mean(-1) / RECOLOURING
        pairs = np.array(linear_sum_assignment(np.minimum(cost, MAX_COST)))
        old, new = pairs[:, cost[*pairs] < MAX_COST]

        gain = tracks["covariance"][old, :, 0] / variance[old, new, None]
        tracks["centre"][old] += gain[:, :1] * error[old, new]
        tracks["velocity"][old] += gain[:, 1:] * error[old, new]
        tracks["covariance"][old] -= gain[:, :, None] * tracks["covariance"][old, None, 0]
        tracks["size"][old] += 0.5 * (extents[new] - tracks["size"][old])
        tracks["colour"][old] += 0.3 * scores[new, None] * (colours[new] - tracks["colour"][old])
        tracks["seen_s"][old] = self._time_s

        ids = np.full(len(boxes), -1)
        ids[new] = tracks["id"][old]
        # A fainter box on a person who has a track would start a rival that steals his detections.
        double = (iou(boxes[:, None], boxes) * (scores > scores[:, None])).max(1, initial=0)
        starts = (ids < 0) & (scores > MIN_START_SCORE + DOUBLE_PENALTY * double)
        ids[starts] = self._start(centres(boxes)[starts], extents[starts], colours[starts])
        return ids

    def _start(self, places: np.ndarray, extents: np.ndarray, colours: np.ndarray) -> np.ndarray:
        born = np.zeros(len(places), TRACK)
        born["id"], born["seen_s"] = self._next_id + np.arange(len(born)), self._time_s
        born["centre"], born["size"], born["colour"] = places, extents, colours
        born["covariance"] = np.diag([JITTER**2, START_SPEED**2])
        self._tracks, self._next_id = np.r_[self._tracks, born], self._next_id + len(born)
        return born["id"]
