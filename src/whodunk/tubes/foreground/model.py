"""The foreground: a linear filter on a network's map, fitted to what moves in training videos.

Motion alone misses a golfer's body and takes in water and crowds. But over many videos it is people
who move, so a filter that predicts motion from looks finds them whole, even where they stand still.
It reads no label and no box.
"""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from whodunk.io.modelfile import load_model, save_model
from whodunk.pmil.sgd import unit
from whodunk.tubes.arrayfile import Arrays

log = logging.getLogger(__name__)

KIND, FRAMES_KIND = "tube foreground", "tube frames"
RIDGE = 10.0  # the penalty, in mean variances of a feature
FAINT_MOTION = 0.02  # added to a video's spread of motion, so that noise is not scaled up
FLOOR = 1e-6  # a frame in which nothing stands out is foreground throughout


@dataclass(frozen=True)
class Foreground:
    filter: np.ndarray  # [C]
    mean_actor: np.ndarray  # [C], over the training videos
    mean_scene: np.ndarray  # [C]

    @classmethod
    def fit(cls, videos: Collection[Arrays]) -> Self:
        """Ridge regression, in which every video counts alike. They come from `embed_frames`."""
        if not any(video["motion"].any() for video in videos):
            log.warning("Nothing moves in the training videos, so all of a frame is foreground.")
        moments = sum(map(_moments, videos), np.zeros(())) / len(videos)
        covariance, with_motion = moments[:-1, :-1], moments[:-1, -1]
        penalty = RIDGE * covariance.diagonal().mean() + FLOOR
        weights = np.linalg.solve(covariance + penalty * np.eye(len(covariance)), with_motion)
        actors = [np.tensordot(_strength(v, weights) ** 2, v["maps"], 3) for v in videos]
        means = (unit(np.array(rows)).mean(0) for rows in (actors, [v["scene"] for v in videos]))
        return cls(*(array.astype(np.float32) for array in (weights, *means)))

    def strength(self, video: Arrays) -> np.ndarray:
        """[T, H, W], above 0: how much more each cell looks like an actor than its frame does."""
        return _strength(video, self.filter)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls(*(arrays[field.name] for field in fields(cls)))

    def save(self, path: str | Path) -> None:
        save_model(path, KIND, vars(self), {})

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls.from_arrays(load_model(path, KIND)[0])


def _strength(video: Arrays, weights: np.ndarray) -> np.ndarray:
    return np.maximum(_relative(video["maps"]) @ weights.astype(np.float32), FLOOR)


def _relative(maps: np.ndarray) -> np.ndarray:
    """Without each frame's mean, which tells of the scene and not of a place in it."""
    return maps - maps.mean((1, 2), np.float32, keepdims=True)


def _moments(video: Arrays) -> np.ndarray:
    """[C + 1, C + 1], the covariance of the cells' features and, last, their motion."""
    motion = _relative(video["motion"])[..., None]
    cells = np.concatenate([_relative(video["maps"]), motion / (motion.std() + FAINT_MOTION)], -1)
    cells = cells.reshape(-1, cells.shape[-1])
    return (cells.T @ cells).astype(float) / len(cells)
