"""The accuracy of every run, in the paper's two settings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from whodunk.grounding.baselines import baseline_hits
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.protocol import Plan, Run
from whodunk.grounding.stages import load_study, read_predictions
from whodunk.grounding.targets import Truth, box_hits
from whodunk.grounding.variants import VARIANTS

SETTINGS = ("transductive", "inductive")
COLUMNS = ["model", "level", "share", "repeat", "measure", "setting", "action"]
ALL_ACTIONS = ""


@dataclass(frozen=True)
class GroundingResults:
    clips: StoredClips
    truth: Truth
    plan: Plan
    predictions: Mapping[str, Mapping[str, np.ndarray]]  # by variant

    @classmethod
    def read(
        cls, features: Sequence[str], truth: Sequence[str], plan: str, predictions: Sequence[str]
    ) -> Self:
        """Each file of predictions is named after its variant."""
        made = {Path(path).stem: read_predictions(path) for path in predictions}
        return cls(*load_study(features, truth), Plan.load(plan), made)

    def made_with(self, recipe: str) -> dict[str, object]:
        """What every table records of the configuration."""
        backbone = self.clips.settings.get("features", {}).get("backbone") or "none"
        return {"backbone": backbone, "K": self.clips.mask.shape[-1], "recipe": recipe}

    def scored(self, setting: str, repeat: int) -> np.ndarray:
        """[clips, T]: the frames that count. A repeat's drawn clips count at no level."""
        counted = self.clips.training == (setting == "transductive")
        counted[self.plan.drawn[repeat]] = False
        return self.truth.visible & counted[:, None]

    def accuracies(self) -> pd.DataFrame:
        """A row for each run, measure, setting and action that has frames to score."""
        rows = []
        for model, run, measure, hits in self.hits():
            for setting in SETTINGS:
                scored = self.scored(setting, run.repeat)
                frames = np.bincount(self.clips.actions, scored.sum(1))
                right = np.bincount(self.clips.actions, np.where(scored, hits, 0).sum(1))
                counts = zip(self.clips.classes, right, frames, strict=True)
                rows += [
                    [model, run.level, run.share, run.repeat, measure, setting, name, r / n, int(n)]
                    for name, r, n in [*counts, (ALL_ACTIONS, right.sum(), frames.sum())]
                    if n and not np.isnan(r)
                ]
        return pd.DataFrame(rows, columns=[*COLUMNS, "accuracy", "frames"])

    def unseen_hits(self, variant: str) -> np.ndarray:
        """[clips, T] by the last run. A clip whose boxes it saw is scored by its fold, or NaN."""
        runs, given = self.plan.runs[variant], self.predictions[variant]["given_boxes"]
        hits = box_hits(given[-1], self.truth.boxes).astype(float)
        hits[list(runs[-1].targets)] = np.nan
        for run, boxes in zip(runs, given, strict=True):
            hits[run.held_out] = box_hits(boxes, self.truth.boxes)[run.held_out]
        return hits

    def hits(self) -> Iterator[tuple[str, Run, str, np.ndarray]]:
        """The model, run and measure, and which frames [clips, T] it has right."""
        single = baseline_hits(self.clips, self.truth)
        for variant, made in self.predictions.items():
            if not VARIANTS[variant].has_repeats:
                single[variant] = self.unseen_hits(variant)
                continue
            for number, run in enumerate(self.plan.runs[variant]):
                given, box = (
                    box_hits(made[name][number], self.truth.boxes)
                    for name in ("given_boxes", "free_boxes")
                )
                action = made["free_action"][number] == self.clips.actions[:, None]
                measures = {"given": given, "action": action, "box": box, "both": action & box}
                yield from ((variant, run, measure, hits) for measure, hits in measures.items())
        for name, hits in single.items():
            for repeat in range(len(self.plan.drawn)):
                yield name, Run(repeat, 0, {}, []), "given", hits
