"""The measures of the tube study, from stored overlaps and predictions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit

from whodunk.tubes.arrayfile import Arrays, read_arrays
from whodunk.tubes.metrics import Detection, average_precision, msero
from whodunk.tubes.predictions import Predictions
from whodunk.tubes.study_settings import TUBE_VARIANTS

# A tube's IoU with each actor, from a video's name and its tubes' scores for one action.
Choice = Callable[[str, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class TubeResults:
    data: str  # its name
    videos: pd.DataFrame  # action, split and path, by video
    methods: Sequence[str]
    overlaps: Mapping[str, Arrays]
    predictions: Mapping[str, Predictions]  # by variant

    @classmethod
    def load(
        cls,
        data: str,
        videos: Sequence[Mapping[str, str]],
        methods: Sequence[str],
        files: Mapping[str, str | Path],
    ) -> Self:
        """`files` names the `overlaps` and each variant's predictions."""
        return cls(
            data,
            pd.DataFrame(videos).set_index("video").sort_index(),
            methods,
            read_arrays([files["overlaps"]], "tube overlaps"),
            {variant: Predictions.load(files[variant]) for variant in TUBE_VARIANTS},
        )

    @property
    def actions(self) -> list[str]:
        return sorted(set(self.videos.action))

    @cached_property
    def boxed(self) -> pd.DataFrame:
        return self.videos.loc[[v for v in self.videos.index if len(self.overlaps[v]["truth"])]]

    @cached_property
    def tested(self) -> pd.DataFrame:
        return self.videos[self.videos.split == "test"]

    @cached_property
    def scored(self) -> pd.DataFrame:
        """The videos on which localisation is judged."""
        return self.boxed.query("split == 'test'")

    def best_overlaps(self, method: str) -> pd.Series:
        """The IoU of the best proposal for each true tube, indexed by action."""
        pairs = [
            (action, overlap)
            for video, action in self.boxed.action.items()
            for overlap in self.overlaps[video][method].max(0, initial=0)
        ]
        return pd.Series([iou for _, iou in pairs], [action for action, _ in pairs], dtype=float)

    def fits(self, variant: str, video: str) -> np.ndarray:
        """IoU [tubes, actors] of the tubes that a variant scored."""
        fits = self.overlaps[video][self.predictions[variant].method]
        return fits if len(fits) else self.overlaps[video]["frame"]

    def draws(self, count: int, seed: int) -> pd.DataFrame:
        """[draws, test videos]: the copies of each. The first draw has one, the rest resample."""
        videos = self.tested.index
        picks = np.random.default_rng(seed).integers(len(videos) or 1, size=(count, len(videos)))
        copies = (picks[..., None] == np.arange(len(videos))).sum(1)
        return pd.DataFrame(np.vstack([np.ones(len(videos), int), copies]), columns=videos)

    def accuracy(self, variant: str, draws: pd.DataFrame) -> pd.Series:
        named = self.predictions[variant].action
        right = [named(video) == action for video, action in self.tested.action.items()]
        return (draws * right).sum(axis=1) / draws.sum(axis=1)

    def precisions(
        self,
        variant: str,
        threshold: float,
        draws: pd.DataFrame | None = None,
        choose: Choice | None = None,
    ) -> pd.DataFrame:
        """AP [draw, action] of the actions that have a scored video, and NaN in a draw with none.

        A video's one detection for an action is its top tube, unless a baseline `choose`s another.
        """
        predictions, labels = self.predictions[variant], self.scored.action
        choose = choose or (lambda video, scores: self.fits(variant, video)[scores.argmax()])
        draws = self.draws(0, 0) if draws is None else draws
        copies = dict(zip(draws, draws.to_numpy().T, strict=True))
        columns = {}
        for action, own in labels.groupby(labels):
            detections = []
            for video, label in labels.items() if action in predictions.actions else []:
                scores = predictions.of(video, action)
                overlaps = choose(video, scores) if label == action else np.empty(0)
                detections.append(Detection(video, scores.max(), overlaps))
            truths = sum(copies[video] * len(self.overlaps[video]["truth"]) for video in own.index)
            columns[action] = average_precision(detections, truths, threshold, copies)
        return pd.DataFrame(columns, draws.index, dtype=float)

    def candidates(self, variant: str) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """For each scored video, its tubes' scores for its own action, and their IoU."""
        predictions = self.predictions[variant]
        return {
            video: (predictions.of(video, action), self.fits(variant, video).max(1))
            for video, action in self.scored.action.items()
            if action in predictions.actions
        }

    def msero(self, variant: str, on_probabilities: bool) -> pd.Series:
        """MSERO by action, among the tubes that pass the filter."""
        groups: dict[str, list[tuple[np.ndarray, np.ndarray]]] = {}
        for video, (scores, fits) in self.candidates(variant).items():
            kept = np.isfinite(scores)
            values = expit(scores[kept]) if on_probabilities else scores[kept]
            groups.setdefault(self.videos.action[video], []).append((values, fits[kept]))
        errors = {action: msero(*zip(*pairs, strict=True)) for action, pairs in groups.items()}
        return pd.Series(errors, dtype=float)
