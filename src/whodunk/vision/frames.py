"""The frames that the networks look at: evenly spaced, scaled, and with the camera's motion."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from whodunk.io.video.read import Frame, Video
from whodunk.vision.camera import Camera

MAX_ASPECT = 4  # a strip of a video must not be blown up without bound


@dataclass(frozen=True)
class SampledFrame:
    time_s: float
    image: np.ndarray
    camera: np.ndarray  # [3, 3] from the pixels of the take's first image to this one's
    take: int  # the number of cuts before it
    source: Frame | None = None


Neighbours = tuple[SampledFrame, SampledFrame, SampledFrame]


def frame_step(video: Video, interval_s: float) -> int:
    return max(1, round(interval_s / float(1 / video.fps)))


def scaled_image(frame: Frame, height: int) -> np.ndarray:
    widest = round(MAX_ASPECT * height * frame.height / frame.width)
    return frame.rgb(max(1, min(height, widest)), multiple=2)


def sample_frames(
    video: Video, height: int, interval_s: float, start_s: float = 0, end_s: float = math.inf
) -> Iterator[SampledFrame]:
    """Every nth frame, for the n that comes nearest to `interval_s`."""
    frame_s, camera, due_s = float(1 / video.fps), Camera(), -math.inf
    wait_s = (frame_step(video, interval_s) - 0.5) * frame_s
    for frame in video.frames(start_s, end_s):
        if frame.time_s >= due_s:
            due_s, image = frame.time_s + wait_s, scaled_image(frame, height)
            camera.update(image)
            yield SampledFrame(frame.time_s, image, camera.matrix, camera.take, frame)


def with_neighbours(frames: Iterable[SampledFrame]) -> Iterator[Neighbours]:
    """Each frame between the one before and the one after. At a cut or an end, one is both."""
    frames = iter(frames)
    before, frame = None, next(frames, None)
    while frame:
        after = next(frames, None)
        near = [other for other in (before, after) if other and other.take == frame.take] or [frame]
        yield near[0], frame, near[-1]
        before, frame = frame, after
