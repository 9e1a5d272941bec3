"""The actor in new footage, with either kind of model."""

import logging
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from whodunk.basketball.sport import BASKETBALL
from whodunk.core.actions import action_key, find_action
from whodunk.core.progress import progress
from whodunk.errors import UserError
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.clips import sample_clip
from whodunk.grounding.framefile import ClipFrames
from whodunk.io.modelfile import read_header
from whodunk.io.video.read import Video
from whodunk.io.video.write import write_video
from whodunk.project.config import Config
from whodunk.project.sports import SPORTS

if TYPE_CHECKING:
    from whodunk.grounding.locator import Locator

DEFAULT_MODEL = BASKETBALL.model
# The settings that a model can take other values of. Its backbone and crops stay its own.
CHANGEABLE: dict[str, Any] = {"clips": True, "detect": True, "features": {"int8"}}
DRAWN_AROUND_S = 1.0
log = logging.getLogger(__name__)


def locate(
    video: str | Path,
    at: float | Sequence[float] | None = None,
    action: str | None = None,
    model: str | Path | None = None,
    plays: str | Path | None = None,
    config: Config | None = None,
) -> pd.DataFrame:
    """A row a frame: `time_s, x1, y1, x2, y2, action, score`.

    `at` gives the times of events, and `plays` (an ESPN game id or saved file) finds them. With
    neither, each stretch of the video is taken for an event. A grounding model adds the columns
    `event_s`, `play_id`, `player`, `doubt` and `confidence`. A tube model looks at the whole
    video. What `config` sets for clips and detection overrides the settings of the model.
    """
    return pd.concat(locate_each(video, at, action, model, plays, config), ignore_index=True)


def locate_each(
    video: str | Path,
    at: float | Sequence[float] | None = None,
    action: str | None = None,
    model: str | Path | None = None,
    plays: str | Path | None = None,
    config: Config | None = None,
) -> Iterator[pd.DataFrame]:
    """The rows of `locate`, an event at a time, as soon as they are found."""
    config = config or Config()
    model = model or config.model or DEFAULT_MODEL
    assert model
    if read_header(model)["kind"] == "tubes":
        from whodunk.tubes.locate import locate_tube

        if at is not None or plays:
            raise UserError(
                f"{model} is a tube model, for whole videos. Leave out --at and --plays."
            )
        yield locate_tube(Path(video), Path(model), action)
        return
    if at is not None and plays:
        raise UserError("Give the times with --at or with --plays, not both.")

    from whodunk.grounding.locator import Locator

    cues = {name: cue for sport in SPORTS.values() for name, cue in sport.cues.items()}
    with Video(video) as footage:
        locator = Locator(model, cues, config.model_dump(include=CHANGEABLE, exclude_unset=True))
        if action:
            find_action(action, locator.model.classes)  # a wrong name stops before the long work
        if plays:
            events = _logged_events(video, str(plays), action, config)
        else:
            times = _every_stretch(footage, locator.clips) if at is None else np.atleast_1d(at)
            unknown = {"play_id": "", "player": "", "doubt": "", "speed": 1.0}
            events = pd.DataFrame({"time_s": times, "action": action or "", **unknown})
        for time_s in events.time_s:
            if not 0 <= time_s <= footage.duration_s:
                length = f"{footage.duration_s:.2f} s"
                raise UserError(f"{time_s:g} s is outside {video}, which lasts {length}.")
        clips = _readable_clips(footage, events, locator.clips)
        each = (_locate_event(locator, footage, *pair) for pair in clips)
        yield from progress(each, len(events), "events located")


def draw(video: str | Path, actors: pd.DataFrame, path: str | Path) -> None:
    """Write the frames around what `locate` found, with the box and the name."""
    from whodunk.io.video.marks import marked

    require_new(path)
    times = np.sort(actors.time_s)
    stretches = np.split(times, np.flatnonzero(np.diff(times) > 2 * DRAWN_AROUND_S) + 1)
    with Video(video) as footage:
        spans = [(s[0] - DRAWN_AROUND_S, s[-1] + DRAWN_AROUND_S) for s in stretches if len(s)]
        frames = (frame for span in spans for frame in footage.frames(*span))
        write_video(
            path, marked(frames, actors), footage.fps, "veryfast", pixel_shape=footage.pixel_shape
        )


def require_new(path: str | Path) -> None:
    if Path(path).exists() or Path(path).suffix.lower() not in (".mp4", ".mov", ".mkv"):
        raise UserError(f"{path} must name a new file that ends in .mp4, .mov or .mkv.")


def _readable_clips(
    footage: Video, events: pd.DataFrame, settings: ClipSettings
) -> Iterator[tuple[pd.Series, ClipFrames]]:
    """An event in a damaged stretch is left out with a warning, unless no event can be read."""
    faults = 0
    for _, event in events.iterrows():
        try:
            clip = sample_clip(footage, event.time_s, settings, event.speed)
        except UserError as error:
            faults += 1
            if faults == len(events):
                raise
            log.warning("The event at %g s has no rows: %s", event.time_s, error)
        else:
            yield event, clip


def _locate_event(
    locator: "Locator", footage: Video, event: pd.Series, clip: ClipFrames
) -> pd.DataFrame:
    """The model is told the action if that is certain and one of its classes."""
    told = not event.doubt and action_key(event.action) in map(action_key, locator.model.classes)
    seen = locator.watch(footage, clip)
    boxes = locator(clip, seen, event.time_s, event.action if told else None).rows
    if event.play_id and not told:
        boxes["action"] = "" if event.doubt else event.action
    frames = len(set(clip.times_s))
    if len(boxes) < frames:
        message = "No player was found in %d of the %d frames at %g s, so they have no rows."
        log.warning(message, frames - len(boxes), frames, event.time_s)
    sure = boxes.pop("confidence")
    return boxes.assign(
        event_s=event.time_s, **event[["play_id", "player", "doubt"]], confidence=sure
    )


def _every_stretch(footage: Video, clips: ClipSettings) -> np.ndarray:
    length_s = clips.before_s + clips.after_s
    count = max(1, math.floor(footage.duration_s / length_s + 0.5))
    return np.minimum(clips.before_s + length_s * np.arange(count), footage.duration_s)


def _logged_events(
    video: str | Path, plays: str, action: str | None, config: Config
) -> pd.DataFrame:
    """The shots that the video shows, or those that are certainly of one action."""
    from whodunk.basketball.alignment.place import align_videos
    from whodunk.basketball.plays.load import load_shots

    shots = load_shots(plays, settings=config.plays)
    placed = align_videos([Path(video)], shots, config.align).dropna(subset="time_s")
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
    return placed.sort_values("time_s")
