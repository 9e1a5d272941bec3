"""A tube model's scores for every tube of the test videos."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from whodunk.io import store
from whodunk.pmil.objective import bag_log_odds
from whodunk.tubes.arrayfile import read_arrays, write_arrays
from whodunk.tubes.model import TubeModel

KIND = "tube scores"


@dataclass(frozen=True)
class Predictions:
    about: dict[str, Any]  # of the model
    scores: dict[str, np.ndarray]  # video: [actions, tubes]
    rankings: dict[str, np.ndarray]  # video: [tubes], by the prior or the foreground alone

    @property
    def actions(self) -> list[str]:
        return list(self.about["actions"])

    @property
    def method(self) -> str:
        return str(self.about["features"]["method"])

    def of(self, video: str, action: str) -> np.ndarray:
        return self.scores[video][self.actions.index(action)]

    def action(self, video: str) -> str:
        """The action with the highest P."""
        return self.actions[bag_log_odds(self.scores[video]).argmax()]

    def detections(self) -> pd.DataFrame:
        """For each video and action, the likeliest tube with its p, and the video's P."""
        rows = [
            (video, action, row.argmax(), expit(row.max()), expit(bag_log_odds(row)))
            for video, scores in self.scores.items()
            for action, row in zip(self.actions, scores, strict=True)
        ]
        return pd.DataFrame(rows, columns=["video", "action", "tube", "score", "video_score"])

    def save(self, path: str | Path) -> None:
        arrays = {v: {"scores": s, "log_prior": self.rankings[v]} for v, s in self.scores.items()}
        write_arrays(path, KIND, self.about, arrays.items())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        with store.read(path, KIND) as file:
            about = store.settings_of(file)
        videos = read_arrays([path], KIND).items()
        return cls(about, *({v: a[name] for v, a in videos} for name in ("scores", "log_prior")))


def predict(
    model: TubeModel, feature_files: Sequence[str | Path], videos: Collection[str]
) -> Predictions:
    scores, rankings = {}, {}
    for file in feature_files:
        for video, bag in read_arrays([file], "tube features", only=videos).items():
            scores[video] = model.scores(bag)
            rankings[video] = model.log_prior(bag) + np.log(bag.get("coverage", 1) + 1e-9)
    return Predictions(model.about(), dict(sorted(scores.items())), rankings)
