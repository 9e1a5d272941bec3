"""The shots of live play, as far as a scoreboard tells them from replays and warm-ups."""

import logging
from collections.abc import Iterable, Iterator

from whodunk.basketball.classes import SHOTS
from whodunk.basketball.scoreboard.layout import Box
from whodunk.basketball.shots.finder import Shot
from whodunk.io.video.read import Video

MIN_LENGTH_S = 15.0  # of a video that can show a game on both sides of a break
MAX_FREE_THROW = 0.1  # the probability of one, up to which a shot is surely a field goal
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
                yield shot
