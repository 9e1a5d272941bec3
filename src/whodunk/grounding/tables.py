"""Tables 1-5 of the grounding paper, and the baselines beside them."""

import logging
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.grounding.methods import NO_DRAW
from whodunk.grounding.scores import ALL_ACTIONS, COLUMNS, SETTINGS, GroundingResults
from whodunk.grounding.settings import ProtocolSettings
from whodunk.grounding.variants import (
    AMOUNTS,
    ATTENTION,
    CEILING,
    MODEL_NAMES,
    NO_BACKGROUND,
    UNLEARNT,
    VARIANTS,
)
from whodunk.io.table import Table
from whodunk.vision.detection.settings import SHIPPED

SEEN_NOTE = (
    "The shipped detector and ball finder were trained on the training split of the set 'shots'. "
    "On that set they have seen this table's clips and boxes."
)
LEVEL = "supervised clips"
log = logging.getLogger(__name__)
_NO_FRAMES = {
    "transductive": "training clip with boxes remains beside the supervised ones",
    "inductive": "test clip has boxes",
}


class GroundingTables:
    """`data` names the footage. `games` are all those of the sheets, with clips or without."""

    def __init__(
        self,
        study: GroundingResults,
        protocol: ProtocolSettings,
        data: str,
        games: Sequence[str],
        recipe: str = "default",
    ) -> None:
        self.study, self.protocol, self.data, self.recipe = study, protocol, data, recipe
        self.empty_games = sorted(set(games) - set(study.clips.table.game))
        self.accuracies = study.accuracies()
        keys = [column for column in COLUMNS if column != "repeat"]
        self._repeats = {key: r.to_numpy() for key, r in self.accuracies.groupby(keys).accuracy}
        self.levels = sorted(set(protocol.levels))
        self.top = study.plan.top_level
        self.methods = {
            name: sorted({run.level for run in runs}) for name, runs in study.methods.items()
        }

    def save(self, paths: Sequence[str]) -> None:
        """Each file is named after its table."""
        tables = self.all()
        for path in paths:
            tables[Path(path).stem].save(path)
        for note in dict.fromkeys(note for table in tables.values() for note in table.notes):
            log.info("%s", note)

    def all(self) -> dict[str, Table]:
        return {
            "table1": self.by_class("transductive", "the training clips whose boxes were withheld"),
            "table2": self.by_class("inductive", "the test games"),
            "table3": self.without_label(),
            "table4": self.by_amount(),
            "table5": self.without_background(),
            "baselines": self.baselines(),
        }

    def by_class(self, setting: str, scored: str) -> Table:
        classes = self.study.clips.classes
        columns = {}
        models = [(model, name, n) for model, name in MODEL_NAMES.items() for n in self.levels]
        models += [(name, name, n) for name, levels in self.methods.items() for n in levels]
        for model, name, level in models:
            means = [self._over_repeats(model, level, setting, action=a)[0] for a in classes]
            columns[name, level or ""] = [*means, *self._over_repeats(model, level, setting)]
        frame = pd.DataFrame(columns, pd.Index([*classes, "overall", "overall std"], name="action"))
        rows = self.accuracies[self.accuracies.setting == setting]
        missing = [name for name in classes if name not in set(rows.action)]
        notes = [f"n/a for {', '.join(missing)}: no {_NO_FRAMES[setting]}."]
        caption = f"Grounding accuracy on {scored} ({setting}), by supervised clips a class."
        notes = notes if missing and len(rows) else []
        if (
            setting == "transductive"
            and self.study.clips.settings["detect"].get("model") == SHIPPED
        ):
            notes.append(SEEN_NOTE)
        return self._by_level(frame, caption, setting, notes)

    def without_label(self) -> Table:
        measures = {"action": "action accuracy", "box": "box accuracy", "both": "overall accuracy"}
        columns = {}
        for model, name in MODEL_NAMES.items():
            for level in self.levels:
                found = [self._over_repeats(model, level, "inductive", m) for m in measures]
                columns[name, level] = [*(mean for mean, _ in found), found[-1][1]]
        frame = pd.DataFrame(columns, pd.Index([*measures.values(), "overall std"], name="measure"))
        caption = (
            "Action and box on the test games with no label given, by supervised clips a class."
        )
        return self._by_level(frame, caption, "inductive")

    def by_amount(self) -> Table:
        total, rows, notes = int(self.study.clips.training.sum()), {}, []
        for share in [*sorted(set(self.protocol.amounts)), 1.0]:
            model = (ATTENTION if share == 1 else AMOUNTS).name
            label = f"{round(share * total)} ({share:.0%})"
            rows[label] = self._both_settings(model, self.top, share)
            if self.top and all(run.share != share for run in self.study.plan.runs[model]):
                notes.append(f"n/a for {label}: the supervised clips alone are as many.")
        caption = f"Accuracy with attention and {self._top_level()}, by amount of training data."
        caption += " Transductive scores the same training clips in every row, seen or not."
        frame = self._by_setting(rows, "clips in training")
        table = self._table(frame, caption, SETTINGS, notes, every_level=False)
        return table.with_best([np.s_[:, 0], np.s_[:, 2]])

    def without_background(self) -> Table:
        columns = {n: self._over_repeats(NO_BACKGROUND.name, n, "inductive") for n in self.levels}
        frame = pd.DataFrame(columns, pd.Index(["overall", "overall std"], name=LEVEL))
        caption = (
            "Supervised-only accuracy on the test games without the background term, "
            "by supervised clips a class."
        )
        return self._table(frame, caption, ["inductive"]).with_best([np.s_[0, :]])

    def baselines(self) -> Table:
        rows = {name: self._both_settings(name, 0) for name in UNLEARNT}
        for name, variant in VARIANTS.items():
            if variant.baseline:
                level = self.top if variant.has_levels else 0
                rows[variant.title.lower()] = self._both_settings(name, level)
        for name, levels in self.methods.items():
            rows[name] = self._both_settings(name, self.top if levels[-1] else 0)
        rows[CEILING] = self._both_settings(CEILING, 0)
        caption = f"Accuracy of baselines, beside the paper's models with {self._top_level()}."
        table = self._table(self._by_setting(rows, "method"), caption, SETTINGS, every_level=False)
        table = replace(table, sections=[len(UNLEARNT), len(rows) - 1])
        return table.with_best([np.s_[:-1, 0], np.s_[:-1, 2]])

    def _by_level(
        self, frame: pd.DataFrame, caption: str, setting: str, notes: Sequence[str] = ()
    ) -> Table:
        """For a frame that ends in a total and its spread. Models compete at the same level."""
        table = self._table(frame.rename_axis(columns=[None, LEVEL]), caption, [setting], notes)
        levels = frame.columns.get_level_values(1)
        rivals = [
            np.s_[r, levels.isin([n, ""])] for r in range(len(frame) - 1) for n in self.levels
        ]
        caption = f"{table.caption} Bold marks the best model for each number of clips."
        return replace(table, caption=caption, sections=[len(frame) - 2]).with_best(rivals)

    def _top_level(self) -> str:
        return f"{self.top} supervised clip{'s' * (self.top != 1)} a class"

    def _over_repeats(
        self,
        model: str,
        level: int,
        setting: str,
        measure: str = "given",
        action: str = ALL_ACTIONS,
        share: float = 1.0,
    ) -> tuple[float, float]:
        """The mean and the standard deviation."""
        found = self._repeats.get((model, level, share, measure, setting, action))
        return (math.nan, math.nan) if found is None else (float(found.mean()), float(found.std()))

    def _both_settings(self, model: str, level: int, share: float = 1.0) -> list[float]:
        return [x for s in SETTINGS for x in self._over_repeats(model, level, s, share=share)]

    def _by_setting(self, rows: dict[str, list[float]], corner: str) -> pd.DataFrame:
        columns = pd.MultiIndex.from_product([SETTINGS, ["mean", "std"]])
        return pd.DataFrame(list(rows.values()), pd.Index(list(rows), name=corner), columns)

    def _table(
        self,
        frame: pd.DataFrame,
        caption: str,
        settings: Sequence[str],
        notes: Sequence[str] = (),
        every_level: bool = True,
    ) -> Table:
        repeats, reasons = range(self.protocol.repeats), []
        if not self.top:
            reasons.append(f"n/a with supervised clips: {self.study.plan.level_limit}.")
        elif every_level and self.top < self.levels[-1]:
            reasons.append(f"n/a above {self._top_level()}: {self.study.plan.level_limit}.")
        clips, drawn = self.study.clips, self.study.plan.drawn
        if self.top and (unboxed := set(clips.classes) - set(clips.table.action[drawn[0]])):
            reasons.append(f"No training clip has boxes for {', '.join(sorted(unboxed))}.")
        if self.top and len(drawn) > 1 and len({frozenset(draw) for draw in drawn}) == 1:
            reasons.append("At the highest level all repeats have the same supervised clips.")
        about: dict[str, object] = {"data": self.data}
        about["training clips"] = int(self.study.clips.training.sum())
        for setting in settings:
            scored = np.array([self.study.scored(setting, repeat) for repeat in repeats])
            prefix = setting if len(settings) > 1 else "scored"
            about[f"{prefix} clips"] = _span(scored.any(2).sum(1))
            about[f"{prefix} frames"] = _span(scored.sum((1, 2)))
            if not scored.any():
                reasons.append(f"n/a for {setting}: no {_NO_FRAMES[setting]}.")
        about |= {"repeats": len(repeats), **self.study.made_with(self.recipe)}
        for name, runs in self.study.methods.items():
            counts = Counter(run.level for run in runs if run.repeat != NO_DRAW)
            if (fewest := min(counts.values(), default=len(repeats))) < len(repeats):
                reasons.append(f"{name} gives only {fewest} of the {len(repeats)} repeats.")
        if self.empty_games:
            reasons.append(f"No play was kept of {', '.join(self.empty_games)}; see events.csv.")
        if len(repeats) > 1:
            caption += f" Means and standard deviations (std) are over {len(repeats)} draws."
        return Table(frame, caption, about, [*reasons, *notes])


def _span(counts: np.ndarray) -> str:
    """Repeats withhold different clips, so their counts can differ."""
    return " to ".join(map(str, sorted({counts.min(), counts.max()})))
