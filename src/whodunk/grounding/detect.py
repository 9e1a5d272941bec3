"""The detect stage: what the networks see in and around each clip."""

import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from whodunk.core.progress import progress
from whodunk.io import store
from whodunk.io.video.read import Video
from whodunk.vision.detection.settings import DetectSettings
from whodunk.vision.observer import Observer, Stretch

CONTEXT_S = 0.3, 0.35  # of play before and after the sampled frames: the dribble and the landing


def around_clip(video: Video, times_s: np.ndarray, speed: float) -> Stretch:
    """For a clip whose frames were sampled at `times_s`."""
    before_s, after_s = np.divide(CONTEXT_S, speed)
    return Stretch(video, max(times_s[0] - before_s, 0), times_s[-1] + after_s, speed)


def detect_clips(
    frames_path: str | Path, paths: Mapping[str, str], settings: DetectSettings, path: str | Path
) -> None:
    """Write a group of `Observations` a clip. `paths` gives each video's file by its name."""
    with store.read(frames_path, "frames") as frames:
        clips, times_s = store.read_table(frames, "clips"), frames["times_s"][()]
        recorded = store.settings_of(frames) | {"detect": settings.model_dump(mode="json")}

    def stretches() -> Iterator[Stretch]:
        for name, rows in itertools.groupby(clips.itertuples(), lambda row: row.video):
            with Video(paths[name]) as video:
                yield from (around_clip(video, times_s[row.Index], row.speed) for row in rows)

    with store.create(path, "detections", recorded) as file:
        each = progress(Observer(settings).watch(stretches()), len(clips), "clips watched")
        for row, seen in enumerate(each):
            store.write_record(file.create_group(str(row)), seen)
