"""The torsos of everyone who is tracked in a video."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from whodunk.basketball.identity.torsos import HEIGHT, WIDTH, crop_torso
from whodunk.basketball.identity.training.samples import MARGIN
from whodunk.io.video.read import Video
from whodunk.vision.tracks import Tracks

MIN_SCORE = 0.4  # of a detection; fainter ones are mostly the bench and the crowd


@dataclass(frozen=True)
class TrackedTorsos:
    """M crops with their margins, in order of time."""

    game: str
    torsos: np.ndarray
    tracks: np.ndarray  # [M]
    times_s: np.ndarray  # [M]

    @property
    def inputs(self) -> np.ndarray:
        """The torsos as the networks take them."""
        return self.torsos[:, MARGIN:-MARGIN, MARGIN:-MARGIN]

    @classmethod
    def read(cls, path: str | Path, game: str, tracks: Tracks) -> "TrackedTorsos":
        rows, people = np.nonzero(tracks.scores.T > MIN_SCORE)
        torsos = np.zeros((len(rows), HEIGHT + 2 * MARGIN, WIDTH + 2 * MARGIN, 3), np.uint8)
        with Video(path) as video:
            for row in np.unique(rows):
                image = video.at(tracks.seen.times_s[row]).rgb()
                boxes = tracks.boxes[people[rows == row], row]
                torsos[rows == row] = [crop_torso(image, box, MARGIN) for box in boxes]
        return cls(game, torsos, people, tracks.seen.times_s[rows])
