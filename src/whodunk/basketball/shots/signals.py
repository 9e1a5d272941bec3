"""What the shot finder sees of each frame: the ball, its holder and the rim.

Lengths are in players' heights, and nothing tells left from right or depends on the place in the
file, so the signals mean the same in any video.
"""

import numpy as np
from scipy.ndimage import maximum_filter1d

from whodunk.basketball.shots.smoothing import (
    USUAL_HEIGHT,
    average,
    in_arena,
    player_height,
    rim_centres,
    velocity,
)
from whodunk.core.boxes import bottom_centres, sizes, top_centres
from whodunk.vision.tracks import Tracks

RATE_HZ = 15
DETECT_EVERY = 3  # frames. The ball needs each one, but players and the rim move slowly.
HOLDS = {0.45: 0.35, 0.05: 0.2, -0.35: 0.3}  # how far below a person's top the ball is: the reach


def shot_signals(tracks: Tracks) -> tuple[np.ndarray, np.ndarray]:
    """Moments [N] of the video, at RATE_HZ of play whatever its own rate, and [N, signals]."""
    seen_s, signals = tracks.seen.times_s, _signals(tracks)
    times_s = np.arange(seen_s[0], seen_s[-1] + 1e-6, 1 / RATE_HZ / tracks.seen.speed)
    even = [np.interp(times_s, seen_s, one) for one in signals]
    return times_s, np.transpose(even).clip(-4, 4).astype(np.float32)


def _signals(tracks: Tracks) -> list[np.ndarray]:
    """Each is [N], of about unit size."""
    seen = tracks.seen
    scores, rims = (maximum_filter1d(s, DETECT_EVERY) for s in (tracks.scores, seen.rims[:, 4]))
    sure = scores**2
    heights = np.maximum(sizes(tracks.boxes)[..., 1], 1)
    unit = player_height(tracks)
    ball, rim = in_arena(tracks, tracks.ball, 0.02), rim_centres(tracks)
    has_ball = np.minimum(tracks.ball[:, 2] / 0.3, 1)
    has_rim = np.minimum(average(tracks, rims[:, None], np.ones(len(seen)), 0.3)[:, 0] / 0.4, 1)

    motion, to_rim = velocity(tracks, ball) / unit, (rim - ball) / unit
    flight = [
        *(np.tanh(v / 3) for v in (motion[:, 1], np.abs(motion[:, 0]))),
        2 * ball[:, 1] / seen.size[1] - 1,
        np.ones(len(seen)),
    ]
    approach = [
        np.tanh(motion[:, 0] * np.tanh(5 * to_rim[:, 0]) / 2),
        *(np.tanh(d / reach) for d in (np.abs(to_rim[:, 0]), to_rim[:, 1]) for reach in (0.4, 3)),
        *(_bell(np.add(to_rim, [0, down]) / [0.1, 0.15]) for down in (-0.25, 0, 0.25, 0.5)),
    ]

    tops, feet = top_centres(tracks.boxes), bottom_centres(tracks.boxes)
    detected = np.minimum(scores / 0.3, 1) * has_ball
    holds = [
        detected * _bell(((ball - tops) / unit - [0, y]) / reach) for y, reach in HOLDS.items()
    ]
    holder = np.sum(holds, 0) ** 2
    holder /= 0.05 + holder.sum(0)
    rising, running = velocity(tracks, tops) / unit, velocity(tracks, feet) / unit
    from_rim = (feet - rim) / unit * has_rim[:, None]
    of_holder = [
        *(np.tanh(v) for v in (rising[..., 1], running[..., 1], np.abs(running[..., 0]))),
        3 * np.log(heights / unit[:, 0]),
        np.log(heights / np.maximum(sizes(tracks.boxes)[..., 0], 1)),
        *(
            np.abs(from_rim[..., 0]) / 3,
            from_rim[..., 1] / 2,
            np.linalg.norm(from_rim, axis=-1) / 3,
        ),
    ]
    scene = [
        np.log(unit[:, 0] / seen.size[1] / USUAL_HEIGHT),
        sure.sum(0) / 4,
        (sure * np.tanh(np.linalg.norm(running, axis=-1))).sum(0) / (0.1 + sure.sum(0)) * 2,
        np.diff(seen.takes, prepend=seen.takes[0]),
        has_rim,
        tracks.ball[:, 2],
    ]
    return [
        *(has_ball * values for values in flight),
        *(has_ball * has_rim * values for values in approach),
        *(values.max(0, initial=0) for values in holds),
        *((holder * values).sum(0) for values in of_holder),
        *scene,
    ]


def _bell(offsets: np.ndarray) -> np.ndarray:
    return np.asarray(np.exp(-np.square(offsets).sum(-1) / 2))
