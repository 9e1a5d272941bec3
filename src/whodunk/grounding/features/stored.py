"""The feature files of all games, read as one set of clips. Imports no torch."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd

from whodunk.core.actions import in_order
from whodunk.errors import UserError
from whodunk.grounding import format1
from whodunk.io import store

CHUNK_CLIPS = 32


class StoredClips:
    """`table` has a row a clip, and `array` gives any dataset of the files in that order."""

    def __init__(self, paths: Sequence[str | Path]) -> None:
        self.paths = list(paths)
        tables, settings = [], []
        for path in paths:
            with store.read(path, "features") as file:
                tables.append(store.read_table(file, "clips"))
                cues = list(file.attrs.get("cues", format1.CUES))
                actions = file.attrs.get("actions", format1.ACTIONS)
                settings.append(store.settings_of(file) | {"cues": cues})
            if changed := store.differences(settings[0], settings[-1]):
                raise UserError(
                    f"{path} was made with other settings than {paths[0]}: {'; '.join(changed)}. "
                    "Delete the outdated file and run the workflow again."
                )
        self.settings: dict[str, Any] = settings[0]
        self.cues: list[str] = self.settings.pop("cues")
        self.counts = [len(table) for table in tables]
        self.table = pd.concat([t for t in tables if len(t)] or tables, ignore_index=True)
        self.classes = in_order(self.table.action, actions) or [""]  # arrays need that axis
        self.actions = np.array([self.classes.index(name) for name in self.table.action], int)
        self.training = (self.table.split == "train").to_numpy()

    @cached_property
    def boxes(self) -> np.ndarray:
        return self.array("boxes")

    @cached_property
    def mask(self) -> np.ndarray:
        return self.array("mask")

    def array(self, name: str) -> np.ndarray:
        parts = []
        for path in self.paths:
            with store.read(path, "features") as file:
                parts.append(_read(file, name, slice(None)))
        return np.concatenate(parts)

    def chunks(self, *names: str) -> Iterator[list[np.ndarray]]:
        """A few clips at a time, for datasets too large to hold whole."""
        for path, count in zip(self.paths, self.counts, strict=True):
            with store.read(path, "features") as file:
                for start in range(0, count or 1, CHUNK_CLIPS):
                    yield [_read(file, name, slice(start, start + CHUNK_CLIPS)) for name in names]

    def one(self, clip: int, *names: str) -> list[np.ndarray]:
        number, row = self.place(clip)
        with store.read(self.paths[number], "features") as file:
            return [_read(file, name, slice(row, row + 1))[0] for name in names]

    def place(self, clip: int) -> tuple[int, int]:
        """Which file a clip is in, and in which row."""
        ends = np.cumsum(self.counts)
        file = int(np.searchsorted(ends, clip, side="right"))
        return file, int(clip - ends[file] + self.counts[file])


def _read(file: h5py.File, name: str, rows: slice) -> np.ndarray:
    if file.attrs["format_version"] == 1 and name in format1.BY_CANDIDATE:
        return format1.by_track(file[name][rows], file["links"][rows])
    return np.asarray(file[name][rows])
