"""The actor in new footage, with either kind of model."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.actions import action_key
from whodunk.align.settings import AlignSettings
from whodunk.errors import UserError
from whodunk.modelfile import read_header
from whodunk.progress import progress
from whodunk.video.clips import sample_clip
from whodunk.video.read import Video
from whodunk.video.settings import ClipSettings
from whodunk.video.write import write_video

DEFAULT_MODEL = Path(__file__).with_name("shooter.safetensors")
DRAWN_AROUND_S = 1.0


def locate(
    video: str | Path,
    at: float | Sequence[float] | None = None,
    action: str | None = None,
    model: str | Path | None = None,
    plays: str | Path | None = None,
) -> pd.DataFrame:
    """A row a frame: `time_s, x1, y1, x2, y2, action, score`.

    `at` gives the times of events, and `plays` (an ESPN game id or saved file) finds them. With
    neither, each stretch of the video is taken for an event. A grounding model adds the columns
    `event_s`, `play_id` and `player`. A tube model looks at the whole video.
    """
    model = model or DEFAULT_MODEL
    if read_header(model)["kind"] == "tubes":
        from whodunk.pmil.locate import locate_tube

        if at is not None or plays:
            raise UserError(
                f"{model} is a tube model, for whole videos. Leave out --at and --plays."
            )
        return locate_tube(Path(video), Path(model), action)
    if at is not None and plays:
        raise UserError("Give the times with --at or with --plays, not both.")

    from whodunk.grounding.locator import Locator
    from whodunk.parallel import side_by_side

    with Video(video) as footage:
        locator = Locator(model)
        if plays:
            events = _logged_events(video, str(plays), action)
        else:
            times = _every_stretch(footage, locator.clips) if at is None else np.atleast_1d(at)
            events = pd.DataFrame({"time_s": times, "action": action, "play_id": "", "player": ""})
        for time_s in events.time_s:
            if not 0 <= time_s <= footage.duration_s:
                length = f"{footage.duration_s:.2f} s"
                raise UserError(f"{time_s:g} s is outside {video}, which lasts {length}.")
        clips = (sample_clip(footage, time_s, locator.clips) for time_s in events.time_s)
        inputs = zip(clips, events.time_s, events.action, strict=True)
        each = side_by_side(lambda one: locator(*one), inputs, len(events))
        found = [
            boxes.assign(event_s=event.time_s, play_id=event.play_id, player=event.player)
            for event, boxes in zip(
                events.itertuples(), progress(each, len(events), "events located"), strict=True
            )
        ]
    return pd.concat(found, ignore_index=True)


def draw(video: str | Path, actors: pd.DataFrame, path: str | Path) -> None:
    """Write the frames around what `locate` found, with the box and the name."""
    from whodunk.video.marks import marked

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


def _every_stretch(footage: Video, clips: ClipSettings) -> np.ndarray:
    length_s = clips.before_s + clips.after_s
    count = max(1, math.floor(footage.duration_s / length_s + 0.5))
    return np.minimum(clips.before_s + length_s * np.arange(count), footage.duration_s)


def _logged_events(video: str | Path, plays: str, action: str | None) -> pd.DataFrame:
    """The shots that the video shows, or those of one action."""
    from whodunk.align.account import align_videos
    from whodunk.plays.load import load_shots

    placed = align_videos([Path(video)], load_shots(plays), AlignSettings()).dropna(subset="time_s")
    if action:
        placed = placed[placed.action.map(action_key) == action_key(action)]
    if placed.empty:
        raise UserError(
            f"No {action or 'shot'} of {plays} was found in {video}. "
            "`whodunk align` gives the reasons, and --at takes a time directly."
        )
    return placed.sort_values("time_s")
