"""The accuracy of every run, in the paper's two settings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from whodunk.grounding.baselines import baseline_hits
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.methods import NO_DRAW, MethodRun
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
    methods: Mapping[str, Sequence[MethodRun]] = field(default_factory=dict)  # the user's own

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
        for model, run, measure, hits in self._hits():
            for setting in SETTINGS:
                scored = self.scored(setting, run.repeat)
                rows += [
                    [model, run.level, run.share, run.repeat, measure, setting, *counted]
                    for counted in tally(hits, scored, self.clips.actions, self.clips.classes)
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

    def variant_hits(self, variant: str) -> Iterator[tuple[Run, str, np.ndarray]]:
        """Each run and measure, with the frames [clips, T] that it has right."""
        made = self.predictions[variant]
        if not VARIANTS[variant].has_repeats:
            yield from self._in_every_repeat(self.unseen_hits(variant))
            return
        for number, run in enumerate(self.plan.runs[variant]):
            given, box = (
                box_hits(made[name][number], self.truth.boxes)
                for name in ("given_boxes", "free_boxes")
            )
            action = made["free_action"][number] == self.clips.actions[:, None]
            measures = {"given": given, "action": action, "box": box, "both": action & box}
            yield from ((run, measure, hits) for measure, hits in measures.items())

    def _method_hits(self, method: str) -> Iterator[tuple[Run, str, np.ndarray]]:
        """A split in which the method gives no box at all is not scored."""
        for run in self.methods[method]:
            hits = box_hits(run.boxes, self.truth.boxes).astype(float)
            for split in (self.clips.training, ~self.clips.training):
                if np.isnan(run.boxes[split]).all():
                    hits[split] = np.nan
            if run.repeat == NO_DRAW:
                yield from self._in_every_repeat(hits)
            else:
                yield Run(run.repeat, run.level, {}, []), "given", hits

    def _in_every_repeat(self, hits: np.ndarray) -> Iterator[tuple[Run, str, np.ndarray]]:
        return ((Run(repeat, 0, {}, []), "given", hits) for repeat in range(len(self.plan.drawn)))

    def _hits(self) -> Iterator[tuple[str, Run, str, np.ndarray]]:
        baselines = baseline_hits(self.clips, self.truth)
        models = {name: self.variant_hits(name) for name in self.predictions}
        models |= {name: self._in_every_repeat(hits) for name, hits in baselines.items()}
        models |= {name: self._method_hits(name) for name in self.methods}
        return ((name, *scored) for name, runs in models.items() for scored in runs)


def tally(
    hits: np.ndarray, scored: np.ndarray, actions: np.ndarray, classes: Sequence[str]
) -> list[tuple[str, float, int]]:
    """The accuracy and the number of scored frames of each class that has any, and of all."""
    frames = np.bincount(actions, scored.sum(1), len(classes))
    right = np.bincount(actions, np.where(scored, hits, 0).sum(1), len(classes))
    counts = [*zip(classes, right, frames, strict=True), (ALL_ACTIONS, right.sum(), frames.sum())]
    return [(name, r / n, int(n)) for name, r, n in counts if n and not np.isnan(r)]
