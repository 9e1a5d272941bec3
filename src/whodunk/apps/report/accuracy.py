"""The grounding study's answer, from the accuracy of every run: a ranking and learning curves."""

import io
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pandas as pd
from PIL import Image

from whodunk.grounding.baselines import CEILING, CENTRAL, LARGEST, RANDOM
from whodunk.grounding.protocol import Plan
from whodunk.grounding.variants import MODEL_NAMES, VARIANTS
from whodunk.io.csvfile import read_csv

BASELINES = {
    RANDOM: "a random person",
    LARGEST: "the largest box",
    CENTRAL: "the most central box",
    **{name: f"the {v.title.lower()}" for name, v in VARIANTS.items() if v.runs == "nothing"},
}
MODELS = {name: v.title for name, v in VARIANTS.items() if v.baseline and name not in BASELINES}
SCORED = {"inductive": "test games", "transductive": "withheld training clips"}


@dataclass(frozen=True)
class Accuracy:
    runs: pd.DataFrame  # rows of runs.csv: over all actions, with the label given
    setting: str  # inductive wherever test clips have boxes
    clips: int  # that are scored in that setting

    @classmethod
    def read(cls, runs_path: str, plan_path: str, predictions: pd.DataFrame) -> Self | None:
        """None where no model could be scored."""
        runs = read_csv(runs_path)
        runs = runs[(runs.measure == "given") & (runs.action == "") & (runs.share == 1)]
        scored = runs.setting[runs.model.isin(MODELS)]
        if scored.empty:
            return None
        boxed = predictions[predictions.iou.notna()].drop_duplicates("clip").split
        if (scored == "inductive").any():
            return cls(runs, "inductive", int((boxed == "test").sum()))
        drawn = len(Plan.load(plan_path).drawn[0])
        return cls(runs, "transductive", int((boxed == "train").sum()) - drawn)

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """The `title`, `kind` and `accuracy` of each method at its highest level, best first."""
        ceiling, known = {CEILING: f"the {CEILING}"}, {CEILING, *VARIANTS, *BASELINES}
        others = {name: name for name in self.runs.model if name not in known}  # `methods`
        kinds = {"ceiling": ceiling, "model": MODELS, "baseline": BASELINES, "other": others}
        runs = self.runs[self.runs.setting == self.setting]
        means = runs.groupby(["model", "level"]).accuracy.mean()
        rows = [
            (title, kind, means[name].iloc[-1])
            for kind, titles in kinds.items()
            for name, title in titles.items()
            if name in means
        ]
        ranked = pd.DataFrame(rows, columns=["title", "kind", "accuracy"])
        return ranked.sort_values("accuracy", ascending=False, kind="stable")

    @property
    def standard_error(self) -> float:
        """Of an accuracy like the best model's, with each clip as one trial (Agresti and Coull)."""
        best = self.ranking.accuracy[self.ranking.kind == "model"].max()
        share = (best * self.clips + 2) / (self.clips + 4)
        return math.sqrt(share * (1 - share) / (self.clips + 4))

    def curves(self) -> dict[str, Image.Image]:
        """By what was scored. One level makes no curve."""
        varied = self.runs[self.runs.model.isin(MODEL_NAMES)].groupby("setting")["level"].nunique()
        return {name: self._curve(key) for key, name in SCORED.items() if varied.get(key, 0) > 1}

    def _curve(self, setting: str) -> Image.Image:
        from matplotlib.figure import Figure  # which `headline` should not wait for

        figure = Figure((5.4, 4.4), layout="constrained")
        axes, runs = figure.subplots(), self.runs[self.runs.setting == setting]
        for name, title in MODEL_NAMES.items():
            repeats = runs[runs.model == name].groupby("level").accuracy
            mean = repeats.mean()
            axes.errorbar(mean.index, mean, repeats.std(ddof=0), fmt="o-", capsize=3, label=title)
        flat = runs.groupby("model").accuracy.mean()
        strongest = str(flat.filter(list(BASELINES)).idxmax())
        axes.axhline(flat[strongest], color="grey", linestyle="--", label=BASELINES[strongest])
        axes.axhline(flat[CEILING], color="black", linestyle=":", label=f"the {CEILING}")
        title = f"{SCORED[setting].capitalize()} ({setting})"
        axes.set(title=title, xlabel="boxed clips a class", ylabel="accuracy", xticks=mean.index)
        figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=9)
        drawn = io.BytesIO()
        figure.savefig(drawn, format="tiff", dpi=150)
        return Image.open(drawn)
