"""The tube study's HDF5 files: a few named arrays for each video."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from whodunk.io import store

Arrays = Mapping[str, np.ndarray]


def write_arrays(
    path: str | Path, kind: str, settings: Mapping[str, Any], videos: Iterable[tuple[str, Arrays]]
) -> None:
    with store.create(path, kind, settings) as file:
        for number, (video, arrays) in enumerate(videos):
            group = file.create_group(f"{number:06}")  # a video's name may hold slashes
            group.attrs["video"] = video
            group.update(arrays)


def read_arrays(
    paths: Iterable[str | Path], kind: str, only: Collection[str] | None = None
) -> dict[str, Arrays]:
    videos: dict[str, Arrays] = {}
    for path in paths:
        with store.read(path, kind) as file:
            for group in file.values():
                if only is None or group.attrs["video"] in only:
                    videos[group.attrs["video"]] = {name: data[()] for name, data in group.items()}
    return videos
