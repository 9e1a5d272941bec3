"""The project's videos as other tools see them: by a plain name, and by frame number."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

import numpy as np

from whodunk.errors import UserError
from whodunk.io.files import safe_name
from whodunk.io.sheets import Sheets
from whodunk.io.sheets.linking import resolve
from whodunk.io.video.read import Video


@dataclass
class ListedVideo:
    video: str  # as videos.csv spells it
    path: str
    name: str  # unique, and safe as a file name

    @cached_property
    def size(self) -> tuple[int, int]:
        with Video(self.path) as video:
            return video.width, video.height

    @cached_property
    def duration_s(self) -> float:
        with Video(self.path) as video:
            return video.duration_s

    @cached_property
    def frame_times(self) -> np.ndarray:
        with Video(self.path) as video:
            return video.frame_times()

    def nearest_frames(self, times_s: np.ndarray) -> np.ndarray:
        return np.searchsorted((self.frame_times[1:] + self.frame_times[:-1]) / 2, times_s)


class Library(dict[str, ListedVideo]):
    """By `video`."""

    def __init__(self, sheets: Sheets) -> None:
        self.folder = sheets.folder
        stems = Counter(_plain(video).stem.casefold() for video in sheets.videos.video)
        for video, path in zip(sheets.videos.video, sheets.videos.path, strict=True):
            stem = _plain(video).stem
            self[video] = ListedVideo(
                video, path, safe_name(stem if stems[stem.casefold()] == 1 else video)
            )

    def __missing__(self, video: str) -> ListedVideo:
        raise UserError(f"The results hold {video}, but videos.csv does not. Run `whodunk run`.")

    def find(self, name: str) -> ListedVideo:
        """By its path from the sheets or from here, its file's name, or its plain name."""
        paths = resolve(self.folder, name), resolve(Path(), name)
        found = [f for f in self.values() if f.path == paths[0] or f.name == name] or [
            f for f in self.values() if f.path == paths[1]
        ]
        found = found or [f for f in self.values() if _plain(name).name in _short_names(f.video)]
        if len(found) != 1:
            fault = "fits several videos of" if found else "is not in"
            raise UserError(f"{name!r} {fault} videos.csv. Give --video as that sheet spells it.")
        return found[0]


def _plain(video: str) -> PurePosixPath:
    return PurePosixPath(video.replace("\\", "/"))


def _short_names(video: str) -> tuple[str, str]:
    return _plain(video).name, _plain(video).stem
