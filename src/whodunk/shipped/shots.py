"""The recipe of the shot finder."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from whodunk.basketball.shots.flight import Flight
from whodunk.basketball.shots.train import LabelledVideo, train_shots
from whodunk.core.progress import progress
from whodunk.core.provenance import digest, stamp
from whodunk.demo.render import render_game
from whodunk.demo.script import script_game
from whodunk.demo.stills import SETTINGS
from whodunk.io.cache import cached
from whodunk.io.csvfile import read_csv
from whodunk.io.video.read import Video
from whodunk.shipped.footage import training_split, videos_without_shots
from whodunk.shipped.settings import ShippedSettings
from whodunk.vision.ball.finder import SHIPPED_FILE as BALL_FILE
from whodunk.vision.detection.load import SHIPPED_FILE as DETECTOR_FILE
from whodunk.vision.detection.settings import SHIPPED, DetectSettings
from whodunk.vision.observations import Observations
from whodunk.vision.observer import Observer, Stretch
from whodunk.vision.tracks import link_tracks
from whodunk.vision.weightfile import save_network

MAX_LENGTH_S = 40.0  # of each video, to bound the memory
RENDERED_GAMES = 4
DUNK_SPAN_S = 0.7, 0.3  # before and after a rough time
DUNK_WEIGHT = 0.5  # or they would outnumber the layups


class Listed(NamedTuple):
    video: str
    path: str | Path
    shots: pd.DataFrame
    complete: bool  # the video holds no other shots


def train_shipped_shots(
    data: Path, settings: ShippedSettings, path: str | Path, cache: Path, seed: int
) -> None:
    """`cache` keeps what the networks see in each video, for any later training too."""
    seen_by = {model: list(listed_videos(data)) for model in settings.detectors}
    seen_by[SHIPPED] += _rendered(cache)
    videos = [
        LabelledVideo.of(seen, video.shots, video.complete)
        for model, listed in seen_by.items()
        for video, seen in zip(listed, watch_videos(listed, model, cache), strict=True)
    ]
    videos += [dunk for folder in settings.footage for dunk in more_dunks(folder, cache)]
    save_network(path, "shot finder", train_shots(videos, seed))


def more_dunks(folder: Path, cache: Path) -> Iterator[LabelledVideo]:
    """Dunks are rare, so those with rough times help too: the release is where the ball arrives."""
    sheets = training_split(folder)
    dunks = sheets.events[sheets.events.action == "dunk"].merge(sheets.videos[["video", "path"]])
    listed = [Listed(row.video, row.path, dunks.loc[[n]], False) for n, row in dunks.iterrows()]
    for video, seen in zip(listed, watch_videos(listed, SHIPPED, cache), strict=True):
        start_s = video.shots.time_s.item() - DUNK_SPAN_S[0]
        if 0 <= (after_s := Flight(link_tracks(seen), start_s).arrival_s) < sum(DUNK_SPAN_S):
            shots = video.shots.assign(time_s=start_s + after_s)
            yield replace(LabelledVideo.of(seen, shots, False), weight=DUNK_WEIGHT)


def listed_videos(data: Path) -> Iterator[Listed]:
    events = read_csv(data / "events.csv")
    incomplete = set(read_csv(data / "videos.csv").query("complete == 0").video)
    for row in pd.concat([training_split(data).videos, videos_without_shots(data)]).itertuples():
        shots = events[events.video == row.video]
        yield Listed(row.video, row.path, shots, row.video not in incomplete)


def watch_videos(listed: list[Listed], model: str, cache: Path) -> Iterator[Observations]:
    observer = Observer(DetectSettings(model=model))
    detector = DETECTOR_FILE if model == SHIPPED else Path(model)
    weights = digest(BALL_FILE.read_bytes() + detector.read_bytes())

    def watch(path: str | Path) -> dict[str, Any]:
        with Video(path) as video:
            (seen,) = observer.watch([Stretch(video, 0, MAX_LENGTH_S)])
        return vars(seen)

    for row in progress(listed, len(listed), "videos watched"):
        file = cache / f"observations/{digest(repr([weights, row.video, stamp(row.path)]))}.npz"
        arrays: dict[str, Any] = cached(file, partial(watch, row.path))
        yield Observations(**arrays)


def _rendered(folder: Path) -> Iterator[Listed]:
    """A little of the demo's look, so that the finder works on the demo too."""
    for number in range(RENDERED_GAMES):
        render_game(path := folder / f"rendered-{number}.mp4", number, SETTINGS)
        shots = [
            (s.release_s, s.action, float(s.made)) for s in script_game(number, SETTINGS).shots
        ]
        yield Listed(
            path.name, path, pd.DataFrame(shots, columns=["time_s", "action", "made"]), True
        )
