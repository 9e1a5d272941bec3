"""A training video in memory, with its marks of the ball."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from whodunk.io.images import decode, encode
from whodunk.io.video.read import Video
from whodunk.vision.ball.motion import HEIGHT
from whodunk.vision.frames import SampledFrame, sample_frames

INTERVAL_S = 1 / 30
MAX_LENGTH_S = 30.0  # of each video, to bound the memory
SAME_FRAME_S = 0.01


@dataclass(frozen=True)
class MarkedVideo:
    game: str
    jpegs: list[np.ndarray]
    times_s: np.ndarray
    cameras: np.ndarray
    takes: np.ndarray
    marks: np.ndarray  # rows of frame, x and y, at the ball finder's height

    @classmethod
    def read(cls, path: str | Path, game: str, marks: np.ndarray) -> Self:
        """`marks` has rows of seconds, x and y in the video's pixels."""
        with Video(path) as video:
            frames = sample_frames(video, HEIGHT, INTERVAL_S, end_s=MAX_LENGTH_S)
            rows = [(encode(f.image, 93), f.time_s, f.camera, f.take) for f in frames]
            scale = HEIGHT / video.height
        jpegs, times_s, cameras, takes = zip(*rows, strict=True)
        gaps_s = np.abs(marks[:, :1] - times_s)
        placed = np.c_[gaps_s.argmin(1), scale * marks[:, 1:]][gaps_s.min(1) < SAME_FRAME_S]
        return cls(game, list(jpegs), np.array(times_s), np.array(cameras), np.array(takes), placed)

    def frame(self, number: int) -> SampledFrame:
        about = self.times_s[number], self.cameras[number], self.takes[number]
        return SampledFrame(about[0], decode(self.jpegs[number]), *about[1:])

    def around(self, number: int, step: int) -> tuple[SampledFrame, SampledFrame, SampledFrame]:
        """A frame between those `step` away. At a cut or an end, one neighbour is both."""
        near = [n for n in (number - step, number + step) if 0 <= n < len(self.takes)]
        near = [n for n in near if self.takes[n] == self.takes[number]] or [number]
        return self.frame(near[0]), self.frame(number), self.frame(near[-1])
