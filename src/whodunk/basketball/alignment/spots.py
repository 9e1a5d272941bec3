"""The places that look like the ball, through a stretch of video."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from whodunk.io.video.read import Video
from whodunk.vision.frames import sample_frames, with_neighbours
from whodunk.vision.observations import MAX_BALLS

if TYPE_CHECKING:
    from whodunk.vision.ball.finder import BallFinder

LINES = 400  # the ball finder's
STEP_S = 1 / 15  # of game time, between frames
HALF_SCORE = 0.2  # a peak of this score weighs a half
MIN_SCORE = 0.04
TOP = 0.75  # of the picture; below it are the floor, the near seats and the graphics
ABOVE_HEADS = 0.3  # of the picture; lower spots count less, as passes and dribbles are there


@dataclass(frozen=True)
class Spots:
    times_s: np.ndarray  # [T] of video
    cameras: np.ndarray  # [T, 3, 3] from one fixed view of its take to each frame
    points: np.ndarray  # [T, MAX_BALLS, 3] x, y and 1, in pixels of a picture LINES high
    weights: np.ndarray  # [T, MAX_BALLS] from 0, which pads, to 1


def find_spots(video: Video, start_s: float, end_s: float, speed: float) -> Spots:
    times_s, cameras, peaks = [], [], []
    for frames in with_neighbours(sample_frames(video, LINES, STEP_S / speed, start_s, end_s)):
        times_s.append(frames[1].time_s)
        cameras.append(frames[1].camera)
        peaks.append(_finder()(*frames))
    x, y, score = np.moveaxis(np.reshape(peaks, (-1, MAX_BALLS, 3)), -1, 0)
    height = np.clip((TOP - y / LINES) / (TOP - ABOVE_HEADS), 0, 1)
    weights = height * (score > MIN_SCORE) * score / (score + HALF_SCORE)
    points = np.stack([x, y, np.ones_like(x)], -1)
    return Spots(np.array(times_s), np.reshape(cameras, (-1, 3, 3)), points, weights)


@cache
def _finder() -> "BallFinder":
    from whodunk.vision.ball.finder import load_ball_finder  # torch, which the clock does without

    return load_ball_finder()
