"""The events of a video at which to look for an actor, by each way of naming them."""

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from whodunk.core.actions import action_key
from whodunk.core.progress import progress
from whodunk.errors import UserError
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.io.video.read import Video
from whodunk.project.config import Config

UNCLEAR = "the picture does not show the kind of shot"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    """An event whose actor is wanted."""

    time_s: float
    action: str = ""
    doubt: str = ""  # why the action is unknown, or only a guess
    play_id: str = ""
    player: str = ""
    speed: float = 1.0
    team: str = ""
    number: str = ""


def logged(video: str | Path, plays: str, action: str | None, config: Config) -> list[Request]:
    """The shots that the video shows, or those that are certainly of one action."""
    from whodunk.basketball.alignment.place import align_videos
    from whodunk.basketball.plays.load import load_shots

    shots = load_shots(plays, settings=config.plays)
    placed = align_videos([Path(video)], shots, config.align).dropna(subset="time_s")
    placed = placed.merge(shots[["play_id", "team", "number"]])
    if action:
        placed = placed[placed.action.map(action_key) == action_key(action)]
        for shot in placed[placed.doubt != ""].itertuples():
            log.warning(
                "Play %s is left out: its class is uncertain (%s).", shot.play_id, shot.doubt
            )
        placed = placed[placed.doubt == ""]
    if placed.empty:
        raise UserError(
            f"No {action or 'shot'} of {plays} was found in {video}. "
            "`whodunk align` gives the reasons, and --at takes a time directly."
        )
    rows = placed.sort_values("time_s")[[field.name for field in fields(Request)]]
    return [Request(*row) for row in rows.itertuples(index=False)]


def found(path: str | Path, action: str | None, config: Config) -> Iterator[Request]:
    """The shots that the shot finder sees, or those that it takes for one action."""
    from whodunk.basketball.shots.finder import ShotFinder
    from whodunk.basketball.shots.live import live_shots

    shot = None
    with Video(path) as video:
        shots = live_shots(ShotFinder().scan(video), video, config.align.scoreboard)
        for shot in (s for s in shots if not action or action_key(s.action) == action_key(action)):
            yield of_shot(shot.time_s, shot.action)
    if not shot:
        log.warning("No %s was found in %s. --near takes a rough time.", action or "shot", path)


def near(path: str | Path, times_s: Sequence[float], action: str | None) -> Iterator[Request]:
    from whodunk.basketball.shots.finder import WITHIN_S, ShotFinder

    finder = ShotFinder()
    with Video(path) as video:
        for time_s in progress(times_s, len(times_s), "times searched"):
            if shot := finder.near(video, time_s):
                yield of_shot(shot.time_s, action or shot.action)
            else:
                log.warning(
                    "No shot was found within %g s of %g s, so it has no rows.", WITHIN_S, time_s
                )


def of_shot(time_s: float, action: str) -> Request:
    return Request(time_s, action, "" if action else UNCLEAR)


def every_stretch(footage: Video, clips: ClipSettings, action: str | None) -> list[Request]:
    """An event for each clip's length of the video, where the sport has no finder."""
    length_s = clips.before_s + clips.after_s
    count = max(1, math.floor(footage.duration_s / length_s + 0.5))
    times_s = (min(clips.before_s + length_s * n, footage.duration_s) for n in range(count))
    return [Request(time_s, action or "") for time_s in times_s]
