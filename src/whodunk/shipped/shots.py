"""The recipe of the shot finder."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from whodunk.basketball.shots.train import LabelledVideo, train_shots
from whodunk.core.progress import progress
from whodunk.core.provenance import digest, stamp
from whodunk.io.cache import cached
from whodunk.io.csvfile import read_csv
from whodunk.io.video.read import Video
from whodunk.shipped.footage import training_split, videos_without_shots
from whodunk.shipped.settings import ShippedSettings
from whodunk.vision.ball.finder import SHIPPED_FILE as BALL_FILE
from whodunk.vision.detection.load import SHIPPED_FILE as DETECTOR_FILE
from whodunk.vision.detection.settings import DetectSettings
from whodunk.vision.observations import Observations
from whodunk.vision.observer import Observer, Stretch
from whodunk.vision.weightfile import save_network

MAX_LENGTH_S = 40.0  # of each video, to bound the memory


def train_shipped_shots(
    data: Path, settings: ShippedSettings, path: str | Path, cache: Path, seed: int
) -> None:
    """`cache` keeps what the networks see in each video, for any later training too."""
    videos = [
        LabelledVideo.of(seen, shots, complete)
        for _, seen, shots, complete in watched(data, settings, cache)
    ]
    save_network(path, "shot finder", train_shots(videos, seed))


def watched(
    data: Path, settings: ShippedSettings, cache: Path
) -> Iterator[tuple[str, Observations, pd.DataFrame, bool]]:
    """Each training video's game, observations and shots, and whether those are all its shots."""
    detector = settings.start or DETECTOR_FILE  # see `train_shipped_shooter`
    events, observer = read_csv(data / "events.csv"), Observer(DetectSettings(model=str(detector)))
    partial_videos = read_csv(data / "videos.csv").query("complete == 0").video
    videos = pd.concat([training_split(data).videos, videos_without_shots(data)])
    weights = digest(BALL_FILE.read_bytes() + detector.read_bytes())

    def watch(path: str) -> dict:
        with Video(path) as video:
            (seen,) = observer.watch([Stretch(video, 0, MAX_LENGTH_S)])
        return vars(seen)

    for row in progress(videos.itertuples(), len(videos), "videos watched"):
        file = cache / f"observations/{digest(repr([weights, row.video, stamp(row.path)]))}.npz"
        arrays: dict[str, Any] = cached(file, partial(watch, row.path))
        seen = Observations(**arrays)
        yield (
            row.game,
            seen,
            events[events.video == row.video],
            row.video not in set(partial_videos),
        )
