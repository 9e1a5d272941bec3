"""Where a log names the shooter, the candidates' kits and numbers help to choose him."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from whodunk.basketball.identity.evidence import shooter_log_odds, team_kits
from whodunk.basketball.identity.reading import Reading
from whodunk.grounding.predict import candidate_scores
from whodunk.io import store
from whodunk.io.video.read import Video
from whodunk.vision.tracks import Tracks


@dataclass
class Kits:
    """Which team of one game wears which kit, by the shooters that the model has chosen so far."""

    teams: list[str] = field(default_factory=list)
    shooters: list[Reading] = field(default_factory=list)

    def note(self, team: str, readings: Sequence[Reading], scores: np.ndarray) -> None:
        if readings:
            self.teams.append(team)
            self.shooters.append(readings[int(scores[: len(readings)].argmax())])

    def terms(
        self, team: str, number: str, readings: Sequence[Reading], scores: np.ndarray
    ) -> np.ndarray:
        """[K] to add to the `scores`. All are 0 unless that changes who is chosen.

        A box that the log only confirms so keeps its calibrated confidence.
        """
        terms = np.zeros_like(scores)
        if readings:
            kit = team_kits(self.teams, self.shooters).get(team, "")
            terms[: len(readings)] = shooter_log_odds(readings, number, kit)
        return terms * ((scores + terms).argmax() != scores.argmax())


def clip_scores(log_odds: np.ndarray, action: int, mask: np.ndarray) -> np.ndarray:
    """[K]: each person's log-odds over a whole clip, from [T, K, actions]."""
    return np.asarray(candidate_scores(log_odds[None], mask[None], True)[0, ..., action].max(0))


def read_shirts(
    frames_path: str | Path, candidates_path: str | Path, paths: Mapping[str, str], path: str | Path
) -> None:
    """Write a group for each logged clip, by name, with each candidate's `light` and `votes`."""
    from whodunk.basketball.identity.reader import load_identity_reader

    read = load_identity_reader()
    with store.read(frames_path, "frames") as frames:
        clips = store.read_table(frames, "clips")
    logged = clips[clips.play_id != ""].itertuples()
    with (
        store.read(candidates_path, "candidates") as found,
        store.create(path, "shirts", {}) as file,
    ):
        for name, rows in itertools.groupby(logged, lambda row: row.video):
            with Video(paths[name]) as video:
                for row in rows:
                    tracks = store.read_record(found[f"tracks/{row.Index}"], Tracks)
                    readings = read(tracks, range(len(tracks)), row.time_s, video)
                    file[f"{row.clip}/light"] = [reading.light for reading in readings]
                    file[f"{row.clip}/votes"] = [reading.votes for reading in readings]


def load_shirts(paths: Iterable[str | Path]) -> dict[str, list[Reading]]:
    """The candidates' readings, by the name of their clip."""
    shirts = {}
    for path in paths:
        with store.read(path, "shirts") as file:
            for clip, group in file.items():
                shirts[clip] = list(map(Reading, group["light"][()], group["votes"][()]))
    return shirts
