"""Running the detector and the ball finder over a stretch of video."""

import copy
import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from whodunk.core.boxes import sizes
from whodunk.core.parallel import side_by_side
from whodunk.io.video.read import Video
from whodunk.io.video.recent import RecentVideo
from whodunk.vision.ball.finder import load_ball_finder
from whodunk.vision.ball.motion import HEIGHT
from whodunk.vision.camera import rescaled
from whodunk.vision.detection.load import load_detector
from whodunk.vision.detection.settings import DetectSettings
from whodunk.vision.frames import (
    Neighbours,
    SampledFrame,
    sample_frames,
    scaled_image,
    with_neighbours,
)
from whodunk.vision.observations import COLOUR_DIM, MAX_BALLS, MAX_PEOPLE, Observations

AHEAD = 6  # frames, as decoding and tracking come in bursts
NOBODY = {
    "boxes": np.zeros((MAX_PEOPLE, 4), np.float32),
    "scores": np.zeros(MAX_PEOPLE, np.float32),
    "colours": np.zeros((MAX_PEOPLE, COLOUR_DIM), np.float32),
    "rims": np.zeros(5, np.float32),
}


@dataclass(frozen=True)
class Stretch:
    """A part of a video that holds at least one frame."""

    video: Video
    start_s: float = 0
    end_s: float = math.inf
    speed: float = 1.0  # seconds of play in a second of video


class Observer:
    def __init__(self, settings: DetectSettings) -> None:
        self.settings, self.detector = settings, load_detector(settings)
        self.ball_finder = load_ball_finder() if settings.ball else None
        self.height = max(settings.height, HEIGHT if settings.ball else 0)

    def watch(self, stretches: Iterable[Stretch]) -> Iterator[Observations]:
        """The observations of each stretch."""
        tasks = (
            (number, part, frames)
            for number, part in enumerate(stretches)
            for frames in with_neighbours(self._sample(part))
        )
        numbered = side_by_side(
            lambda task: (task[0], self._observe(*task[1:])), tasks, ahead=AHEAD
        )
        for _, rows in itertools.groupby(numbered, key=lambda pair: pair[0]):
            yield Observations.join([row for _, row in rows])

    def stream(
        self, part: Stretch, detect_every: int = 1, recent: RecentVideo | None = None
    ) -> Iterator[Observations]:
        """A row at a time. It decodes while the networks run, and hands the frames to `recent`.

        The ball is looked for in every frame, and people and the rim in every nth.
        """

        def tasks() -> Iterator[tuple[Neighbours, bool]]:
            for number, frames in enumerate(with_neighbours(self._sample(part))):
                if recent and frames[1].source:
                    recent.held.append(frames[1].source)
                yield frames, number % detect_every == 0

        return side_by_side(lambda task: self._observe(part, *task), tasks(), ahead=AHEAD)

    def complete(self, seen: Observations, video: Video) -> Observations:
        """With the people and the rim of the frames that `stream` passed over."""
        rows = np.flatnonzero(~seen.scores.any(1))
        images = (scaled_image(video.at(time_s), self.height) for time_s in seen.times_s[rows])
        seen = copy.deepcopy(seen)
        found = side_by_side(lambda image: self._detect(image, seen.size), images)
        for row, arrays in zip(rows, found, strict=True):
            for name, values in arrays.items():
                getattr(seen, name)[row] = values
        return seen

    def _sample(self, part: Stretch) -> Iterator[SampledFrame]:
        interval_s = 1 / self.settings.rate_hz / part.speed
        return sample_frames(part.video, self.height, interval_s, part.start_s, part.end_s)

    def _observe(self, part: Stretch, frames: Neighbours, detect: bool = True) -> Observations:
        """One row, for the middle frame, in the video's pixels."""
        frame, size = frames[1], np.array([part.video.width, part.video.height])
        balls = np.zeros((MAX_BALLS, 3))
        if self.ball_finder:
            small = [_shrunk(each) for each in frames]
            balls = self.ball_finder(*small)
            balls[:, :2] *= size / small[1].image.shape[1::-1]
        rows = {
            "times_s": np.array(frame.time_s),
            "cameras": rescaled(frame.camera, size[1] / len(frame.image)),
            "takes": np.array(frame.take),
            "balls": balls.astype(np.float32),
            **(self._detect(frame.image, size) if detect else NOBODY),
        }
        return Observations(**{k: v[None] for k, v in rows.items()}, size=size, speed=part.speed)

    def _detect(self, image: np.ndarray, size: np.ndarray) -> dict[str, np.ndarray]:
        found, scale = self.detector([image])[0], np.tile(size / image.shape[1::-1], 2)
        boxes = found.boxes[:MAX_PEOPLE]
        return {
            "boxes": _padded(scale * boxes, MAX_PEOPLE),
            "scores": _padded(found.scores, MAX_PEOPLE),
            "colours": _padded(kit_colours(image, boxes), MAX_PEOPLE),
            "rims": _padded(found.rims * np.r_[scale, 1], 1)[0],
        }


@lru_cache(maxsize=1)
def _shipped_observer() -> Observer:
    return Observer(DetectSettings())


def load_observer(settings: DetectSettings) -> Observer:
    """The default networks are loaded once, as the shot finder and the shooter model share them."""
    is_default = settings.model_dump() == DetectSettings().model_dump()
    return _shipped_observer() if is_default else Observer(settings)


def kit_colours(image: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """The quartiles in Lab of the middle of each box, which tell the teams apart."""
    if not len(boxes):
        return np.zeros((0, COLOUR_DIM))
    across, down = np.meshgrid(np.linspace(0.25, 0.75, 8), np.linspace(0.2, 0.7, 16))
    points = boxes[:, None, :2] + sizes(boxes)[:, None] * np.c_[across.ravel(), down.ravel()]
    x, y = np.clip(points, 0, np.subtract(image.shape[1::-1], 1)).astype(int).T
    lab = cv2.cvtColor(image[y, x], cv2.COLOR_RGB2Lab)
    return np.hstack(list(np.percentile(lab, [25, 50, 75], axis=0)))


def _shrunk(frame: SampledFrame) -> SampledFrame:
    """At the ball finder's height, where the detector wants a larger one."""
    scale = HEIGHT / len(frame.image)
    if scale >= 1:
        return frame
    image = cv2.resize(frame.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return SampledFrame(frame.time_s, image, rescaled(frame.camera, scale), frame.take)


def _padded(rows: np.ndarray, count: int) -> np.ndarray:
    padded = np.zeros((count, *rows.shape[1:]), np.float32)
    padded[: len(rows)] = rows[:count]
    return padded
