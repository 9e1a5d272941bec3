"""What the shot finder sees of each frame: the ball, its holder and the rim.

Lengths are in players' heights, and nothing tells left from right or depends on the place in the
file, so the signals mean the same in any video.
"""

import numpy as np

from whodunk.basketball.shots.smoothing import average, in_arena, rim_centres
from whodunk.core.boxes import sizes, top_centres, transform
from whodunk.vision.tracks import Tracks

USUAL_HEIGHT = 0.2  # of a player, as a share of the picture's, where nobody is detected
HOLDS = {0.45: 0.35, 0.05: 0.2, -0.35: 0.3}  # how far below a person's top the ball is: the reach


def shot_signals(tracks: Tracks) -> np.ndarray:
    """[N, signals], each of about unit size."""
    seen, sure = tracks.seen, tracks.scores**2
    heights = np.maximum(sizes(tracks.boxes)[..., 1], 1)
    usual = 1e-3 * USUAL_HEIGHT * seen.size[1] + (sure * heights).sum(0)
    unit = average(tracks, usual[:, None] / (1e-3 + sure.sum(0))[:, None], 1e-3 + sure.sum(0), 0.7)
    ball, rim = in_arena(tracks, tracks.ball, 0.02), rim_centres(tracks)
    has_ball = np.minimum(tracks.ball[:, 2] / 0.3, 1)
    has_rim = np.minimum(average(tracks, seen.rims[:, 4:], np.ones(len(seen)), 0.3)[:, 0] / 0.4, 1)

    velocity, to_rim = _velocity(tracks, ball) / unit, (rim - ball) / unit
    flight = [
        *(np.tanh(v / 3) for v in (velocity[:, 1], np.abs(velocity[:, 0]))),
        2 * ball[:, 1] / seen.size[1] - 1,
        np.ones(len(seen)),
    ]
    approach = [
        np.tanh(velocity[:, 0] * np.tanh(5 * to_rim[:, 0]) / 2),
        *(np.tanh(d / reach) for d in (np.abs(to_rim[:, 0]), to_rim[:, 1]) for reach in (0.4, 3)),
        *(_bell(np.add(to_rim, [0, down]) / [0.1, 0.15]) for down in (-0.25, 0, 0.25, 0.5)),
    ]

    tops = top_centres(tracks.boxes)
    feet = np.stack([tops[..., 0], tracks.boxes[..., 3]], -1)
    detected = np.minimum(tracks.scores / 0.3, 1) * has_ball
    holds = [
        detected * _bell(((ball - tops) / unit - [0, y]) / reach) for y, reach in HOLDS.items()
    ]
    holder = np.sum(holds, 0) ** 2
    holder /= 0.05 + holder.sum(0)
    rising, running = _velocity(tracks, tops) / unit, _velocity(tracks, feet) / unit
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
    signals = [
        *(has_ball * values for values in flight),
        *(has_ball * has_rim * values for values in approach),
        *(values.max(0, initial=0) for values in holds),
        *((holder * values).sum(0) for values in of_holder),
        *scene,
    ]
    return np.transpose(signals).clip(-4, 4).astype(np.float32)


def _velocity(tracks: Tracks, points: np.ndarray) -> np.ndarray:
    """The velocity of [..., N, 2] in the arena, in pixels a second."""
    seen, frames = tracks.seen, np.arange(len(tracks.seen))
    near = (np.clip(frames + step, 0, frames[-1]) for step in (-1, 1))
    before, after = (np.where(seen.takes[rows] == seen.takes, rows, frames) for rows in near)
    first, last = (
        transform(points[..., rows, :], seen.cameras @ np.linalg.inv(seen.cameras[rows]))
        for rows in (before, after)
    )
    return np.asarray((last - first) / (seen.play_s[after] - seen.play_s[before] + 1e-9)[:, None])


def _bell(offsets: np.ndarray) -> np.ndarray:
    return np.asarray(np.exp(-np.square(offsets).sum(-1) / 2))
