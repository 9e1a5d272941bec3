"""Cues: numbers that say what a crop cannot, such as who jumped and who had the ball.

A cue is a function from an `Event` to one value for each track. Lengths are in the person's own
height and nothing tells left from right, so a cue means the same in any broadcast.
"""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from whodunk.core.boxes import centres, iou, sizes, top_centres, transform

if TYPE_CHECKING:
    from whodunk.vision.tracks import Tracks

SURE_SCORE = 0.6  # a ball or rim of this score counts in full


class Event:
    """Tracks around a moment. Arrays are [K, N], for K people in N frames, unless they say not."""

    def __init__(self, tracks: "Tracks", time_s: float) -> None:
        self.tracks, seen = tracks, tracks.seen
        self.offsets_s = (seen.times_s - time_s) * seen.speed  # [N] seconds of play from the event
        self.present = tracks.takes[:, None] == seen.takes
        self.widths, self.heights = np.moveaxis(np.maximum(sizes(tracks.boxes), 1), -1, 0)
        self.stature = self.during(0, 0.5, self.heights)  # [K]
        self.rim = np.c_[centres(seen.rims[:, :4]), seen.rims[:, 4]]  # [N, 3] x, y and score
        # From each frame to the event's, which takes the camera's motion out of a movement.
        steady = seen.cameras[np.abs(self.offsets_s).argmin()] @ np.linalg.inv(seen.cameras)
        self.steady_boxes = transform(tracks.boxes, steady)

    def during(self, middle_s: float, spread_s: float, values: np.ndarray) -> np.ndarray:
        """[K]: a Gaussian average over the frames of each person's own take."""
        distance = np.where(self.present, ((self.offsets_s - middle_s) / spread_s) ** 2, np.inf)
        weights = np.exp((distance.min(1, keepdims=True) - distance) / 2)
        return (weights * values).sum(1) / weights.sum(1)

    def offsets(self, points: np.ndarray) -> np.ndarray:
        """[K, N, M, 2]: from the middle of each box's top to each of `points` [N, M, 2 or 3]."""
        tops = top_centres(self.tracks.boxes)
        return (points[..., :2] - tops[:, :, None]) / self.stature[:, None, None, None]

    def nearness(
        self, points: np.ndarray, below_top: float, reach: tuple[float, float]
    ) -> np.ndarray:
        """How sure and near the best of the scored `points` [N, M, 3] is to a place on each box."""
        distance = np.square((self.offsets(points) - [0, below_top]) / reach).sum(-1)
        return (np.minimum(points[..., 2] / SURE_SCORE, 1) * np.exp(-distance / 2)).max(-1)

    def among_others(self, values: np.ndarray) -> np.ndarray:
        """[K] less the mean of the people."""
        return values - np.average(values, weights=self.tracks.scores.sum(1))

    def edge(self, side: int, middle_s: float, spread_s: float = 0.12) -> np.ndarray:
        """[K]: where an edge of each box is in the arena. `side` indexes its corners."""
        return self.during(middle_s, spread_s, self.steady_boxes[..., side]) / self.stature


Cue = Callable[[Event], np.ndarray]


def confidence(event: Event) -> np.ndarray:
    return np.log(np.maximum(event.during(-0.1, 0.35, event.tracks.scores), 0.1))


def off_centre(event: Event) -> np.ndarray:
    middle = event.during(0, 0.2, centres(event.tracks.boxes)[..., 0])
    return np.abs(middle / event.tracks.seen.size[0] - 0.5)


def tall(event: Event) -> np.ndarray:
    return event.among_others(np.log(event.during(0, 0.15, event.heights)))


def stretched(event: Event) -> np.ndarray:
    return event.among_others(event.during(0, 0.12, np.log(event.heights / event.widths)))


def grown(event: Event) -> np.ndarray:
    """From a crouch to raised arms."""
    return np.log(event.during(0.05, 0.1, event.heights) / event.during(-0.45, 0.12, event.heights))


def lift(event: Event, side: int, at_s: float = 0.05) -> np.ndarray:
    """How much higher an edge is at a moment than half a second before and after it."""
    around = event.edge(side, at_s - 0.5) + event.edge(side, at_s + 0.5)
    return around / 2 - event.edge(side, at_s, 0.1)


def highest_reach(event: Event) -> np.ndarray:
    """The top's highest lift in the clip, since an event's time is often a little off."""
    return np.max([lift(event, 1, at_s) for at_s in np.linspace(-0.4, 0.4, 9)], 0)


def speed(event: Event) -> np.ndarray:
    left, right, down = (event.edge(side, 0.3) - event.edge(side, -0.5) for side in (0, 2, 3))
    return np.log(0.2 + np.hypot((left + right) / 2, down))


def pace(event: Event) -> np.ndarray:
    """The mean speed of all, which tells a set piece from open play."""
    speeds = speed(event)
    return speeds - event.among_others(speeds)


def overlapped(event: Event) -> np.ndarray:
    """The largest IoU with a box that scores higher, which marks a duplicate detection."""
    boxes, scores = event.tracks.boxes, event.tracks.scores
    return event.during(0, 0.3, (iou(boxes[:, None], boxes) * (scores > scores[:, None])).max(1))


def near_basket(event: Event) -> np.ndarray:
    return event.during(0, 0.12, event.nearness(event.rim[:, None], -0.4, (0.7, 0.7)))


def ball_at(
    event: Event,
    linked: bool,
    when_s: tuple[float, float],
    below_top: float,
    reach: tuple[float, float],
) -> np.ndarray:
    """Nearness of the ball to a place on each box. Unless `linked`, every heatmap peak counts."""
    peaks = event.tracks.seen.balls
    peaks = np.dstack([peaks[..., :2], peaks[..., 2] ** 2 / SURE_SCORE])
    points = event.tracks.ball[:, None] if linked else peaks
    return event.during(*when_s, event.nearness(points, below_top, reach))


BALL_PLACES = {  # the middle and spread of the moment; how far below the top; the reach in x and y
    "carried": ((-0.65, 0.12), 0.4, (0.3, 0.3)),
    "held": ((-0.35, 0.12), 0.27, (0.23, 0.3)),
    "set": ((-0.15, 0.07), 0.08, (0.15, 0.2)),
    "raised": ((0.0, 0.09), 0.0, (0.2, 0.2)),
    "overhead": ((0.05, 0.12), -0.25, (0.4, 0.4)),
    "kept": ((0.35, 0.15), -0.1, (0.3, 0.35)),
}
CUES: dict[str, Cue] = {
    **{cue.__name__: cue for cue in (confidence, off_centre, tall, stretched, grown, near_basket)},
    **{cue.__name__: cue for cue in (highest_reach, speed, pace, overlapped)},
    "reached": partial(lift, side=1),
    "jumped": partial(lift, side=3),
    **{
        f"{seen}_{place}": partial(
            ball_at, linked=linked, when_s=when_s, below_top=below, reach=reach
        )
        for seen, linked in {"ball": True, "any_ball": False}.items()
        for place, (when_s, below, reach) in BALL_PLACES.items()
    },
}
