"""The clips that the workflow has cut, with their candidates and the model's guesses."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.core.provenance import digest, stamp
from whodunk.grounding.candidates import read_candidates
from whodunk.io import store
from whodunk.io.csvfile import read_csv


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    game: str
    video: str
    play_id: str
    action: str
    player: str
    event_s: float  # the release around which it was cut
    times_s: np.ndarray  # [T]
    size: tuple[int, int]
    frames_path: Path
    row: int
    version: str  # changes when the game is cut again, which can renumber its clips

    def jpeg(self, frame: int) -> bytes:
        with store.read(self.frames_path, "frames") as file:
            return bytes(file["jpeg"][self.row, frame])

    def candidates(self) -> np.ndarray:
        """Boxes [T, K, 4], with NaN for padding. Each of the K is one person throughout."""
        path = detections_path(self.frames_path)
        if path is None:
            return np.zeros((len(self.times_s), 0, 4))
        found = read_candidates(path, self.row, self.times_s)
        return np.where(found.mask[..., None], found.boxes.astype(float), np.nan)


def detections_path(frames_path: Path) -> Path | None:
    """None until detection has seen these very frames."""
    path = frames_path.parent.with_name("detections") / frames_path.name
    return path if path.exists() and path.stat().st_mtime >= frames_path.stat().st_mtime else None


def read_game(frames_path: Path) -> list[Clip]:
    version = digest(stamp(frames_path))
    with store.read(frames_path, "frames") as file:
        table, times, sizes = (
            store.read_table(file, "clips"),
            file["times_s"][()],
            file["sizes"][()],
        )
    return [
        Clip(
            *(about.clip, about.game, about.video, about.play_id, about.action, about.player),
            *(about.time_s, times[row], tuple(sizes[row].tolist()), frames_path, row, version),
        )
        for row, about in enumerate(table.itertuples())
    ]


def read_guesses(path: Path, clips: list[Clip]) -> dict[str, pd.DataFrame]:
    """Each clip's rows of predictions.csv, unless they are of other frames than it has now."""
    guesses = dict(list(read_csv(path).groupby("clip"))) if path.exists() else {}
    return {
        clip.name: rows
        for clip in clips
        if (rows := guesses.get(clip.name)) is not None
        and rows.video.tolist() == [clip.video] * len(clip.times_s)
        and np.allclose(rows.time_s, clip.times_s, rtol=0, atol=1e-3)
    }
