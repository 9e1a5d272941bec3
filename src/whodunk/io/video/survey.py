"""The lengths of a project's videos and the copies among them, worked out once for each file."""

import json
import logging
import math
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np

from whodunk.core.progress import progress
from whodunk.core.provenance import code_digest, digest
from whodunk.errors import UserError
from whodunk.io.files import atomic, write_text
from whodunk.io.video.fingerprint import Fingerprint, find_copy
from whodunk.io.video.read import Video

log = logging.getLogger(__name__)


class Survey:
    """`paths` gives each video's file by its name. `folder` is a cache, which may be read-only.

    A video's key changes with its file and with this code, and not when the project is moved.
    """

    def __init__(self, folder: Path, paths: Mapping[str, str]) -> None:
        self._folder, self._paths, self._index = folder, paths, folder / "index.json"
        code = code_digest(Path(__file__))
        stats = {name: os.stat(path) for name, path in paths.items() if os.path.isfile(path)}
        self._keys = {
            name: digest(f"{code} {name} {stat.st_size} {stat.st_mtime_ns}")
            for name, stat in stats.items()
        }
        self._names = {key: name for name, key in self._keys.items()}
        self._fingerprints: dict[str, Fingerprint] = {}
        self._saved = json.loads(self._index.read_bytes()) if self._index.is_file() else {}
        self._durations_s: dict[str, float] = dict(self._saved.get("durations_s", {}))
        # Any two videos in `_compared` have been compared, if their splits there differ.
        self._compared: dict[str, str] = dict(self._saved.get("compared", {}))
        self._copies: list[list] = list(self._saved.get("copies", []))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        found = {
            "durations_s": self._durations_s,
            "compared": self._compared,
            "copies": self._copies,
        }
        if found != self._saved and any(found.values()):
            with suppress(OSError):
                write_text(self._index, json.dumps(found))
                for file in self._folder.glob("[!.]*.npz"):
                    if file.stem not in self._names:
                        file.unlink()

    def duration_s(self, name: str) -> float:
        """NaN if the video cannot be read."""
        if (key := self._keys.get(name)) and key not in self._durations_s:
            with suppress(UserError), Video(self._paths[name]) as video:
                self._durations_s[key] = video.duration_s
        return self._durations_s.get(key or "", math.nan)

    def copies(self, splits: Mapping[str, str]) -> list[tuple[str, str, float]]:
        """Pairs of names from different splits, with the offset that `find_copy` gives."""
        wanted = {self._keys[name]: split for name, split in splits.items() if name in self._keys}
        self._compared = {key: s for key, s in wanted.items() if self._compared.get(key) == s}
        self._copies = [copy for copy in self._copies if self._compared.keys() >= {*copy[:2]}]
        new = [key for key in wanted if key not in self._compared]
        if new and len(set(wanted.values())) > 1:
            log.info("Comparing %d new videos with the other split, to find copies.", len(new))
            for key in progress(new, len(new), "videos compared"):
                with suppress(UserError):
                    self._compare(key, wanted[key])
        return [(self._names[a], self._names[b], offset_s) for a, b, offset_s in self._copies]

    def _compare(self, key: str, split: str) -> None:
        own = self._fingerprint(key)
        others = [other for other in self._compared if self._compared[other] != split]
        offsets_s = {other: find_copy(self._fingerprint(other), own) for other in others}
        self._copies += [[other, key, s] for other, s in offsets_s.items() if s is not None]
        self._compared[key] = split

    def _fingerprint(self, key: str) -> Fingerprint:
        if key not in self._fingerprints:
            path, file = self._paths[self._names[key]], self._folder / f"{key}.npz"
            if file.is_file():
                with np.load(file) as saved:
                    found = Fingerprint(path, saved["times_s"], saved["thumbnails"])
            else:
                found = Fingerprint.of(path)
                with suppress(OSError), atomic(file) as draft:
                    np.savez(draft, times_s=found.times_s, thumbnails=found.thumbnails)
            self._fingerprints[key] = found
        return self._fingerprints[key]
