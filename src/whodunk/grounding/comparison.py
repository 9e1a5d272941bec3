"""Experiments beside the project's own configuration, with paired intervals over games."""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from whodunk.grounding.scores import SETTINGS, GroundingResults
from whodunk.grounding.variants import VARIANTS
from whodunk.io.table import Table

RESAMPLES = 10_000
FEW_GAMES = 10  # with fewer, a bootstrap's intervals are much too narrow
MEASURES = ["accuracy", "change", "low", "high"]


def compare_experiments(
    studies: Mapping[str, GroundingResults],
    recipes: Mapping[str, str],
    variants: Sequence[str],
    data: str,
    seed: int,
) -> Table:
    """The first of `studies` is the base. All have the same clips, true boxes and draws."""
    base, rows = next(iter(studies.values())), []
    for variant in variants:
        before = {setting: by_game(base, variant, setting) for setting in SETTINGS}
        for name, study in studies.items():
            row = [VARIANTS[variant].title.lower(), *study.made_with(recipes[name]).values()]
            for setting, (base_right, _) in before.items():
                right, frames = by_game(study, variant, setting)
                gained = right - base_right
                change = [_share(gained, frames), *paired_interval(gained, frames, seed)]
                row += [_share(right, frames), *(["", "", ""] if study is base else change)]
            rows.append(row)
    columns = [("", name) for name in ("model", *base.made_with(""))]
    columns += [(setting, measure) for setting in SETTINGS for measure in MEASURES]
    index = pd.Index([*studies] * len(variants), name="experiment")
    frame = pd.DataFrame(rows, index, pd.MultiIndex.from_tuples(columns), dtype=object)

    repeats, top = range(len(base.plan.drawn)), base.plan.top_level
    about, notes = {"data": data, "repeats": len(repeats)}, []
    for setting in SETTINGS:
        scored = np.any([base.scored(setting, repeat).any(1) for repeat in repeats], 0)
        about[f"{setting} games"] = games = base.clips.table.game[scored].nunique()
        if games < 2:
            notes.append(f"n/a for {setting}: an accuracy needs a boxed game, and an interval two.")
        elif games < FEW_GAMES:
            notes.append(f"With only {games} games, the {setting} intervals are too narrow.")
    if not top:
        notes.append(f"n/a with supervised clips: {base.plan.level_limit}.")
    caption = (
        f"Accuracy of each experiment with {top} supervised clip{'s' * (top != 1)} a class, on the "
        "withheld training clips (transductive) and the test games (inductive). Its change from "
        f"{index[0]} has a 95% interval, low to high, from a paired bootstrap over games."
    )
    starts = range(0, len(frame), len(studies))
    accuracies = [columns.index((setting, "accuracy")) for setting in SETTINGS]
    rivals = [np.s_[first : first + len(studies), n] for first in starts for n in accuracies]
    return Table(frame, caption, about, notes, sections=list(starts[1:])).with_best(rivals)


def by_game(study: GroundingResults, variant: str, setting: str) -> tuple[np.ndarray, np.ndarray]:
    """[repeats, games]: the frames that are right and those that are scored, at the top level."""
    names, games = np.unique(study.clips.table.game, return_inverse=True)
    right, frames = np.zeros((2, len(study.plan.drawn), len(names)))
    level = study.plan.top_level * VARIANTS[variant].has_levels
    for run, measure, hits in study.variant_hits(variant):
        if measure == "given" and run.level == level:
            scored = study.scored(setting, run.repeat)
            right[run.repeat] = np.bincount(games, np.where(scored, hits, 0).sum(1))
            frames[run.repeat] = np.bincount(games, scored.sum(1))
    return right[:, frames.any(0)], frames[:, frames.any(0)]


def paired_interval(gained: np.ndarray, frames: np.ndarray, seed: int) -> list[float]:
    """The 95% interval of a change in accuracy. Both arrays are [repeats, games].

    Whole games are resampled, since the frames of one share their arena, camera and players.
    """
    games = frames.shape[1]
    if games < 2 or np.isnan(gained).any():
        return [np.nan, np.nan]
    counts = np.random.default_rng(seed).multinomial(games, np.ones(games) / games, RESAMPLES)
    return np.quantile(_mean_ratio(gained @ counts.T, frames @ counts.T), [0.025, 0.975]).tolist()


def _share(right: np.ndarray, frames: np.ndarray) -> float:
    return float(_mean_ratio(right.sum(1), frames.sum(1)))


def _mean_ratio(right: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """The mean over the repeats that have frames, as the other tables take it."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return np.asarray(np.nanmean(right / frames, 0))
