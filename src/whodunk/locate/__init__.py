"""The Python API: the actor in new footage, with either kind of model."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.core.actions import find_action
from whodunk.errors import UserError
from whodunk.io.modelfile import read_header
from whodunk.io.video.read import Video
from whodunk.io.video.recent import RecentVideo
from whodunk.io.video.write import write_video
from whodunk.locate import events
from whodunk.locate.actors import chosen_model, knows_shots, load_locator, locate_events
from whodunk.project.config import Config

DRAWN_AROUND_S = 1.0
Times = float | Sequence[float] | None


def locate(
    video: str | Path,
    at: Times = None,
    action: str | None = None,
    model: str | Path | None = None,
    plays: str | Path | None = None,
    near: Times = None,
    config: Config | None = None,
) -> pd.DataFrame:
    """A row a frame: `time_s, x1, y1, x2, y2, action, score`.

    `at` gives the times of events, `near` rough times of shots, and `plays` (an ESPN game id or
    saved file) the shots to find. With none of them, the whole video is searched. A grounding
    model adds the columns `event_s`, `play_id`, `player`, `doubt` and `confidence`. What `config`
    sets for clips and detection overrides the settings of the model.
    """
    return pd.concat(locate_each(video, at, action, model, plays, near, config), ignore_index=True)


def locate_each(
    video: str | Path,
    at: Times = None,
    action: str | None = None,
    model: str | Path | None = None,
    plays: str | Path | None = None,
    near: Times = None,
    config: Config | None = None,
) -> Iterator[pd.DataFrame]:
    """The rows of `locate`, an event at a time, as soon as they are found."""
    config = config or Config()
    model, options = (
        chosen_model(model, config),
        {"--at": at, "--near": near, "--plays": plays or None},
    )
    given = [option for option, value in options.items() if value is not None]
    if len(given) > 1:
        raise UserError(f"Give the times with {given[0]} or with {given[1]}, not both.")
    if read_header(model)["kind"] == "tubes":
        from whodunk.tubes.locate import locate_tube

        if given:
            raise UserError(f"{model} is a tube model, for whole videos. Leave out {given[0]}.")
        yield locate_tube(Path(video), Path(model), action)
        return

    with RecentVideo(video) as footage:
        locator = load_locator(model, config)
        if action:
            find_action(action, locator.classes)  # a wrong name stops before the long work
        wanted: Iterable[events.Request]
        if plays:
            wanted = events.logged(video, str(plays), action, config)
        elif at is not None:
            wanted = [events.Request(time_s, action or "") for time_s in _inside(footage, at)]
        elif near is not None:
            wanted = events.near(video, _inside(footage, near), action)
        elif knows_shots(locator):
            wanted = events.found(video, action, config)
        else:
            wanted = events.every_stretch(footage, locator.clips, action)
        yield from locate_events(locator, footage, wanted)


def draw(video: str | Path, actors: pd.DataFrame, path: str | Path) -> None:
    """Write the frames around what `locate` found, with the box and the name."""
    from whodunk.io.video.marks import marked

    require_new(path)
    if actors.empty:
        raise UserError(f"Nobody was located in {video}, so there is nothing to draw.")
    times = np.sort(actors.time_s)
    stretches = np.split(times, np.flatnonzero(np.diff(times) > 2 * DRAWN_AROUND_S) + 1)
    with Video(video) as footage:
        spans = [(s[0] - DRAWN_AROUND_S, s[-1] + DRAWN_AROUND_S) for s in stretches]
        frames = (frame for span in spans for frame in footage.frames(*span))
        write_video(
            path, marked(frames, actors), footage.fps, "veryfast", pixel_shape=footage.pixel_shape
        )


def require_new(path: str | Path) -> None:
    if Path(path).exists() or Path(path).suffix.lower() not in (".mp4", ".mov", ".mkv"):
        raise UserError(f"{path} must name a new file that ends in .mp4, .mov or .mkv.")


def _inside(footage: Video, times_s: float | Sequence[float]) -> list[float]:
    listed = np.atleast_1d(times_s).tolist()
    for time_s in listed:
        if not 0 <= time_s <= footage.duration_s:
            length = f"{footage.duration_s:.2f} s"
            raise UserError(f"{time_s:g} s is outside {footage.path}, which lasts {length}.")
    return list(listed)
