"""A shot's sampled frames and candidates."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from whodunk.apps.annotate.following import follow
from whodunk.core.provenance import digest, stamp
from whodunk.grounding.candidates import read_candidates
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.clips import sample_times, window
from whodunk.io import store
from whodunk.io.video.read import Video


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    video: str
    event_s: float  # the release around which it was cut
    times_s: np.ndarray  # [T]
    size: tuple[int, int]
    version: str  # changes when the game is cut again, which can renumber its clips
    event: Mapping[str, Any] = field(default_factory=dict)  # as it was listed for that cut
    frames_path: Path | None = None  # None until a run has cut it
    row: int = 0

    @property
    def detections_path(self) -> Path | None:
        """None until detection has seen these very frames."""
        if (frames := self.frames_path) is None:
            return None
        path = frames.parent.with_name("detections") / frames.name
        return path if path.exists() and path.stat().st_mtime >= frames.stat().st_mtime else None

    def candidates(self) -> np.ndarray:
        """Boxes [T, K, 4], NaN where absent. Each of the K is one person throughout."""
        if (path := self.detections_path) is None:
            return np.zeros((len(self.times_s), 0, 4))
        found = read_candidates(path, self.row, self.times_s)
        boxes = follow(found.tracks, self.event_s, self.times_s)
        return np.where(found.mask[:, : len(found.tracks), None], boxes, np.nan)


def read_clips(frames_path: Path) -> list[Clip]:
    version = digest(stamp(frames_path))
    with store.read(frames_path, "frames") as file:
        events = store.read_table(file, "clips").to_dict("records")
        times, sizes = file["times_s"][()], file["sizes"][()].tolist()
    return [
        Clip(
            *(event["clip"], event["video"], event["time_s"], times[row], tuple(sizes[row])),
            *(version, event, frames_path, row),
        )
        for row, event in enumerate(events)
    ]


def uncut_clip(
    game: str, name: str, video: Video, time_s: float, settings: ClipSettings, speed: float
) -> Clip:
    """The frames that the next run will sample, if the video's frame rate is steady."""
    fps, version = float(video.fps), digest(f"{name} {time_s}")
    frames = sample_times(*window(video, time_s, settings, speed), settings) * fps
    times_s = frames.round().clip(max=round(video.duration_s * fps) - 1) / fps
    size = video.width, video.height
    return Clip(f"{game}-new-{version[:6]}", name, time_s, times_s, size, version)
