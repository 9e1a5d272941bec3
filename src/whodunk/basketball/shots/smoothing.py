"""The ball, the rim and the scale of the picture, smoothed over time."""

import numpy as np

from whodunk.core.boxes import centres, sizes, transform
from whodunk.vision.tracks import Tracks

RIM_SPREAD_S = 0.3
USUAL_HEIGHT = 0.2  # of a player, as a share of the picture's, where nobody is detected


def player_height(tracks: Tracks) -> np.ndarray:
    """[N, 1] in pixels."""
    sure, heights = tracks.scores**2, np.maximum(sizes(tracks.boxes)[..., 1], 1)
    total = 1e-3 * USUAL_HEIGHT * tracks.seen.size[1] + (sure * heights).sum(0)
    return average(tracks, (total / (1e-3 + sure.sum(0)))[:, None], 1e-3 + sure.sum(0), 0.7)


def rim_centres(tracks: Tracks) -> np.ndarray:
    """[N, 2]. The rim stands still, so the surest sightings correct the others."""
    rims = tracks.seen.rims
    return in_arena(tracks, np.c_[centres(rims[:, :4]), rims[:, 4] ** 4], RIM_SPREAD_S)


def in_arena(tracks: Tracks, points: np.ndarray, spread_s: float) -> np.ndarray:
    """Scored points [N, 3], averaged over time with the camera's motion removed."""
    cameras = tracks.seen.cameras
    steady = transform(points[:, :2], np.linalg.inv(cameras))
    return transform(average(tracks, steady, points[:, 2], spread_s), cameras)


def velocity(tracks: Tracks, points: np.ndarray) -> np.ndarray:
    """The velocity of [..., N, 2] in the arena, in pixels a second."""
    seen, frames = tracks.seen, np.arange(len(tracks.seen))
    near = (np.clip(frames + step, 0, frames[-1]) for step in (-1, 1))
    before, after = (np.where(seen.takes[rows] == seen.takes, rows, frames) for rows in near)
    first, last = (
        transform(points[..., rows, :], seen.cameras @ np.linalg.inv(seen.cameras[rows]))
        for rows in (before, after)
    )
    return np.asarray((last - first) / (seen.play_s[after] - seen.play_s[before] + 1e-9)[:, None])


def average(tracks: Tracks, values: np.ndarray, weights: np.ndarray, spread_s: float) -> np.ndarray:
    """Smooth [N, C] within each take. The kernel's long tail fills gaps from both sides."""
    times_s, takes = tracks.seen.play_s, tracks.seen.takes
    kernel = (1 + ((times_s[:, None] - times_s) / spread_s) ** 2) ** -2
    kernel *= (takes[:, None] == takes) * (weights + 1e-12)
    return np.asarray(kernel @ values / kernel.sum(1, keepdims=True))
