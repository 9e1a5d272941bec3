"""Running the detector and the ball finder over a stretch of video."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from whodunk.core.boxes import sizes
from whodunk.core.parallel import side_by_side
from whodunk.io.video.read import Video
from whodunk.vision.ball.finder import load_ball_finder
from whodunk.vision.ball.motion import HEIGHT
from whodunk.vision.camera import rescaled
from whodunk.vision.detection.load import load_detector
from whodunk.vision.detection.settings import DetectSettings
from whodunk.vision.frames import SampledFrame, sample_frames, with_neighbours
from whodunk.vision.observations import COLOUR_DIM, MAX_BALLS, MAX_PEOPLE, Observations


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

    def watch(self, stretches: Iterable[Stretch]) -> Iterator[Observations]:
        """The observations of each stretch."""
        for _, rows in itertools.groupby(self.stream(stretches), key=lambda pair: pair[0]):
            yield Observations.join([row for _, row in rows])

    def stream(self, stretches: Iterable[Stretch]) -> Iterator[tuple[int, Observations]]:
        """A row at a time, with the number of its stretch. It decodes while the networks run."""
        height = max(self.settings.height, HEIGHT if self.ball_finder else 0)
        tasks = (
            (number, frames, (part.video.width, part.video.height), part.speed)
            for number, part in enumerate(stretches)
            for interval_s in [1 / self.settings.rate_hz / part.speed]
            for frames in with_neighbours(
                sample_frames(part.video, height, interval_s, part.start_s, part.end_s)
            )
        )
        return side_by_side(lambda task: (task[0], self._observe(*task[1:])), tasks)

    def _observe(
        self,
        frames: tuple[SampledFrame, SampledFrame, SampledFrame],
        size: tuple[int, int],
        speed: float,
    ) -> Observations:
        """One row, for the middle frame, in the pixels of a video of that width and height."""
        frame = frames[1]
        scale = size[1] / len(frame.image)
        found = self.detector([frame.image])[0]
        boxes = found.boxes[:MAX_PEOPLE]
        balls = np.zeros((MAX_BALLS, 3))
        if self.ball_finder:
            small = [_shrunk(each) for each in frames]
            balls = self.ball_finder(*small)
            balls[:, :2] *= size[1] / len(small[1].image)
        rows = {
            "times_s": np.array(frame.time_s),
            "cameras": rescaled(frame.camera, scale),
            "takes": np.array(frame.take),
            "boxes": _padded(scale * boxes, MAX_PEOPLE),
            "scores": _padded(found.scores, MAX_PEOPLE),
            "colours": _padded(kit_colours(frame.image, boxes), MAX_PEOPLE),
            "balls": balls.astype(np.float32),
            "rims": _padded(found.rims * np.r_[[scale] * 4, 1], 1)[0],
        }
        return Observations(
            **{k: v[None] for k, v in rows.items()}, size=np.array(size), speed=speed
        )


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
