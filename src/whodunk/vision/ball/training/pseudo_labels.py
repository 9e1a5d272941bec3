"""Model labels for unmarked frames: the parts of the ball's path that move as a ball does."""

import numpy as np
import pandas as pd

from whodunk.core.boxes import transform
from whodunk.vision.ball.finder import BallFinder
from whodunk.vision.ball.motion import HEIGHT
from whodunk.vision.ball.path import link_ball, on_path
from whodunk.vision.ball.training.footage import MarkedVideo
from whodunk.vision.frames import with_neighbours

STEP = 2  # frames, which makes about 15 a second
# In pixels a step. Heads and logos move less, and a path that changes object jumps more.
MIN_SPEED, MAX_SPEED, MAX_ACCELERATION = 6, 55, 14
MIN_LEAD = 0.03  # of the path's score over the next best peak's
NEAR_MARK_S = 0.15


def pseudo_label(finder: BallFinder, video: MarkedVideo) -> np.ndarray:
    """Rows of frame, x and y."""
    frames = np.arange(0, len(video.times_s), STEP)
    times_s, cameras, takes = (a[frames] for a in (video.times_s, video.cameras, video.takes))
    peaks = np.array(
        [finder(*three) for three in with_neighbours(map(video.frame, frames.tolist()))]
    )
    for frame, *mark in video.marks:  # the path must pass through each mark
        row = np.abs(frames - frame).argmin()
        far = np.linalg.norm(peaks[row, :, :2] - mark, axis=1) > (8 if frames[row] == frame else 20)
        peaks[row, far, 2] *= 1e-3
    chosen = link_ball(peaks, times_s, cameras, takes, HEIGHT)
    path = on_path(peaks, chosen)
    lead = path[:, 2] - (peaks[..., 2] * (np.arange(peaks.shape[1]) != chosen[:, None])).max(1)
    places = np.where(chosen[:, None] >= 0, path[:, :2], np.nan)
    before = np.roll(places, 1, axis=0)
    velocity = places - transform(before, cameras @ np.linalg.inv(np.roll(cameras, 1, axis=0)))
    # A graphic stands still on the screen, and a sign in the arena.
    speed = pd.Series(np.minimum(np.hypot(*velocity.T), np.hypot(*(places - before).T)))
    acceleration = np.hypot(*(np.roll(velocity, -1, axis=0) - velocity).T)
    window = pd.DataFrame({"speed": speed, "change": acceleration, "lead": lead}).rolling(
        7, center=True
    )
    usual = window.median()
    moving = (usual.speed > MIN_SPEED) & (usual.change < MAX_ACCELERATION)
    marked_s = video.times_s[video.marks[:, 0].astype(int)]
    anchored = (np.abs(times_s[:, None] - marked_s) < NEAR_MARK_S).any(1)
    unbroken = speed.rolling(4, center=True).max() < MAX_SPEED
    return np.c_[frames, places][unbroken & (anchored | (moving & (window.mean().lead > MIN_LEAD)))]
