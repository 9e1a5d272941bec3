"""What the networks saw in a stretch of video, before anything is linked over time."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

MAX_PEOPLE = 24  # in a frame
MAX_BALLS = 8
COLOUR_DIM = 9


@dataclass(frozen=True)
class Observations:
    """Arrays have a row for each of N frames. Lengths are the video's pixels. Padding scores 0."""

    times_s: np.ndarray  # [N] in the video
    cameras: np.ndarray  # [N, 3, 3] from one fixed view of its take to each frame
    takes: np.ndarray  # [N] counts the cuts
    boxes: np.ndarray  # [N, MAX_PEOPLE, 4]
    scores: np.ndarray  # [N, MAX_PEOPLE]
    colours: np.ndarray  # [N, MAX_PEOPLE, COLOUR_DIM] of each person's kit
    balls: np.ndarray  # [N, MAX_BALLS, 3]: x, y and score of all that looks like the ball
    rims: np.ndarray  # [N, 5]: the corners and score of the likeliest rim
    size: np.ndarray  # width and height of the video
    speed: float  # seconds of play in a second of video

    def __len__(self) -> int:
        return len(self.times_s)

    def __getitem__(self, rows: slice | np.ndarray) -> Self:
        return replace(self, **{name: getattr(self, name)[rows] for name in PER_FRAME})

    @property
    def play_s(self) -> np.ndarray:
        """The frames' times in seconds of play, in which all speeds are measured."""
        return self.times_s * self.speed

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        joined = {name: np.concatenate([vars(part)[name] for part in parts]) for name in PER_FRAME}
        return cls(**joined, size=parts[0].size, speed=parts[0].speed)


PER_FRAME = [field.name for field in fields(Observations) if field.name not in ("size", "speed")]
