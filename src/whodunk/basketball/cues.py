"""Cues that rest on how a shot is taken."""

import numpy as np

from whodunk.vision.cues import Cue, Event


def ball_distance(event: Event) -> np.ndarray:
    """The log of the distance from hands to ball. It ranks people whose nearness is 0."""
    x, y = np.moveaxis(event.offsets(event.tracks.ball[:, None])[:, :, 0], -1, 0)
    distance = np.log(0.15 + np.hypot(x, 0.6 * (y - 0.1))).clip(max=0.3)
    return event.during(-0.15, 0.18, np.where(event.tracks.ball[:, 2] > 0, distance, 0.3))


def behind_ball(event: Event) -> np.ndarray:
    """The shooter has the ball between himself and the rim, and his defender is beyond it."""
    ball = event.tracks.ball[:, None]
    ahead = event.offsets(ball)[..., 0, 0] * np.sign(_to_rim(event)[:, :1])
    return event.during(-0.2, 0.2, np.tanh(ahead / 0.15) * event.nearness(ball, 0.15, (0.4, 0.4)))


def at_rim(event: Event) -> np.ndarray:
    """How near his hands come to the rim at any moment, as in a dunk."""
    near = event.nearness(event.rim[:, None], -0.15, (0.4, 0.35))
    return np.max([event.during(at_s, 0.12, near) for at_s in np.linspace(-0.3, 0.6, 10)], 0)


def rim_distance(event: Event) -> np.ndarray:
    """The rough distance along the floor. The rim is 0.6 heights up, and depth looks short."""
    across, down = _to_rim(event).T
    return np.where(event.rim[:, 2].any(), np.hypot(across, 2.5 * (down + 0.6)).clip(max=5), 2.5)


def _to_rim(event: Event) -> np.ndarray:
    """[K, 2]: from the top of each box to the rim, or zeros if there is none."""
    sure = event.rim[:, 2] ** 2 + 1e-9
    offsets = np.moveaxis(event.offsets(event.rim[:, None])[:, :, 0], -1, 0) * (event.rim[:, 2] > 0)
    return np.transpose(
        [event.during(0, 0.2, o * sure) / event.during(0, 0.2, sure) for o in offsets]
    )


SHOT_CUES: dict[str, Cue] = {
    cue.__name__: cue for cue in (ball_distance, behind_ball, at_rim, rim_distance)
}
