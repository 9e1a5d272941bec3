"""What perfect networks would see of a made-up jump shot."""

from dataclasses import replace

import numpy as np

from whodunk.core.boxes import transform
from whodunk.vision.observations import COLOUR_DIM, Observations

SHOOTER, DEFENDER, BYSTANDER = range(3)
EVENT_S, WIDTH, HEIGHT = 5.0, 640, 400
OFFSETS_S = np.arange(-14, 12) / 15


def observed(times_s, boxes, size=(WIDTH, HEIGHT)):
    """People [N, K, 4] in kits of their own, the first detected best, before a still camera."""
    frames, people = boxes.shape[:2]
    return Observations(
        times_s=times_s,
        cameras=np.tile(np.eye(3), (frames, 1, 1)),
        takes=np.zeros(frames, int),
        boxes=boxes,
        scores=np.tile(0.9 - 0.02 * np.arange(people), (frames, 1)),
        colours=np.tile(60.0 * np.arange(people)[:, None], (frames, 1, COLOUR_DIM)),
        balls=np.zeros((frames, 1, 3)),
        rims=np.zeros((frames, 5)),
        size=np.array(size),
        speed=1.0,
    )


def jump_shot(defender_x=255, defender_speed=0):
    """The shooter lifts the ball, jumps, and sends it over his defender to a rim on the right."""
    t = OFFSETS_S
    rise = 40 * np.maximum(1 - (t / 0.35) ** 2, 0)
    x = np.c_[200 + 0 * t, defender_x + defender_speed * t, 420 + 0 * t]
    top = 200 - rise[:, None] * [1, 0, 0]
    seen = observed(EVENT_S + t, np.stack([x - 20, top, x + 20, top + 100], -1))
    flown_s = np.maximum(t, 0)
    ball_y = np.where(t < 0, top[:, 0] + np.minimum(-80 * t, 40), 160 - 300 * t + 260 * t**2)
    balls = np.c_[208 + 300 * flown_s, ball_y, 0.9 + 0 * t][:, None]
    return replace(seen, balls=balls, rims=np.tile([490, 110, 520, 120, 0.9], (len(t), 1)))


def refilmed(seen, matrices):
    """With each frame's picture moved by `matrices` [N, 3, 3] or [3, 3]."""

    def moved(rows, columns):
        each = matrices if matrices.ndim == 2 or rows.ndim == 2 else matrices[:, None]
        points = transform(rows[..., :columns], each)
        if columns == 4:  # a mirror swaps the corners
            points = np.sort(points.reshape(*points.shape[:-1], 2, 2), -2).reshape(points.shape)
        return np.concatenate([points, rows[..., columns:]], -1)

    cameras = matrices @ np.linalg.inv(matrices.reshape(-1, 3, 3)[0]) @ seen.cameras
    boxes, balls, rims = moved(seen.boxes, 4), moved(seen.balls, 2), moved(seen.rims, 4)
    return replace(seen, cameras=cameras, boxes=boxes, balls=balls, rims=rims)


def shifts(x, y):
    matrices = np.tile(np.eye(3), (len(OFFSETS_S), 1, 1))
    matrices[:, 0, 2], matrices[:, 1, 2] = x, y
    return matrices
