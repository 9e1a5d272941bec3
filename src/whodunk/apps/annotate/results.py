"""What the last run left for the page: clips, the shots that it knew of, and its guesses."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.apps.annotate.clips import Clip, read_clips
from whodunk.grounding.merging import Row, index_placed
from whodunk.io.csvfile import read_csv
from whodunk.project.config import Config
from whodunk.project.labelling import FOUND
from whodunk.project.shards import read_shards

FRAMES, PLACED = "frames/[!.]*.h5", "placed/[!.]*.csv"
FOUND_SHOTS, EVENTS, PREDICTIONS = f"{FOUND}/[!.]*.csv", "events.csv", "predictions.csv"


def stamps(folder: Path) -> list[tuple[Path, int, int]]:
    patterns = FRAMES, PLACED, FOUND_SHOTS, EVENTS, PREDICTIONS
    stats = ((path, path.stat()) for pattern in patterns for path in folder.glob(pattern))
    return sorted((path, stat.st_mtime_ns, stat.st_size) for path, stat in stats)


class Results:
    def __init__(self, config: Config) -> None:
        self.folder, self.stamps = config.results, stamps(config.results)
        self.clips: dict[str, list[Clip]] = defaultdict(list)  # by video
        for clips in map(read_clips, self._files(FRAMES)):
            for video in {clip.video for clip in clips}:
                self.clips[video] = [clip for clip in clips if clip.video == video]
        self.found: dict[str, dict[float, Row]] = defaultdict(dict)  # by video and time
        for row in self._rows(FOUND_SHOTS) if config.find_shots else ():
            self.found[row["video"]][row["time_s"]] = row
        self.placed = index_placed(self._rows(PLACED))
        self.plays = {(row["game"], row["play_id"]): row for row in self._rows(EVENTS)}
        self.guesses = self._read_guesses()
        self.scores = {clip: rows.score.mean() for clip, rows in self.guesses.items()}
        self.confidences = {
            clip: rows.confidence.max()
            for clip, rows in self.guesses.items()
            if "confidence" in rows
        }

    def _files(self, pattern: str) -> list[Path]:
        """Without those that a game has left behind under an old name, or in another shard."""
        shards, paths = read_shards(self.folder), self.folder.glob(pattern)
        is_sharded = shards and pattern != EVENTS
        current = (path for path in paths if not is_sharded or path.stem in shards)
        return sorted(current, key=lambda path: path.stat().st_mtime)

    def _rows(self, pattern: str) -> Iterator[Row]:
        for path in self._files(pattern):
            yield from read_csv(path).to_dict("records")

    def _read_guesses(self) -> dict[Clip, pd.DataFrame]:
        """Each clip's rows of predictions.csv, unless they are of other frames than it has now."""
        path = self.folder / PREDICTIONS
        guesses = dict(list(read_csv(path).groupby("clip"))) if path.exists() else {}
        return {
            clip: rows
            for clips in self.clips.values()
            for clip in clips
            if (rows := guesses.get(clip.name)) is not None
            and rows.video.tolist() == [clip.video] * len(clip.times_s)
            and np.allclose(rows.time_s, clip.times_s, rtol=0, atol=1e-3)
        }
