"""What a scoreboard adds to found shots: which are live play, and what they scored."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from whodunk.basketball.classes import SHOTS
from whodunk.basketball.scoreboard.layout import Box
from whodunk.basketball.shots.finder import Shot
from whodunk.io.video.read import Video

MIN_LENGTH_S = 15.0  # of a video that can show a game on both sides of a break
MAX_FREE_THROW = 0.1  # the probability of one, up to which a shot is surely a field goal
POINTS = np.array([{"free-throw": 1, "three-point": 3}.get(action, 2) for action in SHOTS])
SURE_WORTH, MIN_FIT = 0.9, 0.03  # probabilities of a shot's being worth some number of points
log = logging.getLogger(__name__)


def live_shots(shots: Iterable[Shot], video: Video, region: Box | None = None) -> Iterator[Shot]:
    if video.duration_s < MIN_LENGTH_S:
        yield from shots
        return
    from whodunk.basketball.scoreboard.live import LiveCheck

    with LiveCheck(video.path, region) as check:
        for shot in shots:
            is_field_goal = shot.actions[SHOTS.index("free-throw")] <= MAX_FREE_THROW
            live, reason = check.judge(shot.time_s, bool(is_field_goal))
            if live is False:
                log.info("The shot at %g s is left out, as %s.", shot.time_s, reason)
            else:
                yield with_points(shot, check.points(shot.time_s)) if _is_in_doubt(shot) else shot


def with_points(shot: Shot, points: int | None) -> Shot:
    """`points` is what the score rose by after it, or None where that was not seen."""
    if points is None or (points == 0 and shot.made):  # a graphic may be late
        return shot
    actions = shot.actions * (points == POINTS) if points else shot.actions
    if actions.sum() < MIN_FIT:  # those points are a later shot's
        return shot
    return replace(shot, actions=actions / actions.sum(), scores=float(points > 0))


def _is_in_doubt(shot: Shot) -> bool:
    """Points after a clear miss are a putback's, and say nothing of it."""
    is_worth_unclear = np.bincount(POINTS, shot.actions).max() < SURE_WORTH
    return shot.made is None or (shot.made and bool(is_worth_unclear))
