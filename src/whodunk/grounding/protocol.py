"""Which clips each run sees, and which of them with boxes."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from whodunk.grounding.settings import ProtocolSettings
from whodunk.grounding.variants import SUPERVISED, VARIANTS, Runs
from whodunk.io.files import write_text


@dataclass(frozen=True)
class Run:
    repeat: int
    level: int  # supervised clips a class; 0 for none, and for the final model
    targets: dict[int, list[int]]  # of its supervised clips: all that it learns of any box
    pool: list[int]  # the clips of the second phase; empty for supervised only
    share: float = 1.0  # of the training clips
    held_out: list[int] = field(default_factory=list)  # the training clips of its fold


@dataclass(frozen=True)
class Plan:
    runs: dict[str, list[Run]]  # by variant
    drawn: list[list[int]]  # each repeat's largest draw, which is never scored
    level_limit: str  # why the higher levels are missing, if they are
    features: list[str] = field(default_factory=list)  # the clips' files, from the plan's folder

    @property
    def top_level(self) -> int:
        return max((run.level for runs in self.runs.values() for run in runs), default=0)

    def draws(self, clips: pd.DataFrame) -> pd.DataFrame:
        """A row for each clip whose boxes the runs of a repeat and level see."""
        runs = self.runs[SUPERVISED.name]
        rows = [(run.repeat, run.level, clip) for run in runs for clip in run.targets]
        drawn = pd.DataFrame(rows, columns=["repeat", "level", "row"], dtype=int)
        about = clips[["clip", "game", "video", "time_s", "action"]]
        return drawn.join(about, "row").drop(columns="row")

    def save(self, path: str | Path) -> None:
        write_text(path, json.dumps(asdict(self)))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        saved = json.loads(Path(path).read_bytes())
        for runs in saved["runs"].values():
            for place, run in enumerate(runs):
                runs[place] = Run(
                    **run | {"targets": {int(c): t for c, t in run["targets"].items()}}
                )
        return cls(**saved)


def plan_runs(
    actions: np.ndarray,
    training: np.ndarray,
    boxed: np.ndarray,
    targets: np.ndarray,
    games: np.ndarray,
    settings: ProtocolSettings,
    seed: int,
) -> Plan:
    """All arrays have a row a clip. Levels and amounts that the data cannot support get no run."""
    everything = np.flatnonzero(training).tolist()
    choices = {a: np.flatnonzero(training & boxed & (actions == a)) for a in sorted(set(actions))}
    choices = {action: clips for action, clips in choices.items() if len(clips)}
    scarcest = min(choices, key=lambda action: len(choices[action]), default=None)
    most = len(choices[scarcest]) if choices else 0
    levels = sorted({level for level in settings.levels if level <= most})
    limit = f"{scarcest} has {most} boxed training clip{'s' * (most > 1)}"

    def boxes_of(clips: list[int]) -> dict[int, list[int]]:
        return {clip: targets[clip].tolist() for clip in clips}

    supervised, amounts = [], []
    drawn: list[list[int]] = [[] for _ in range(settings.repeats)]
    if levels:
        generators = np.random.default_rng(seed).spawn(len(choices))
        streams = [
            _draws(c, levels[-1], g) for c, g in zip(choices.values(), generators, strict=True)
        ]
        for repeat, draw in enumerate(islice(zip(*streams, strict=True), settings.repeats)):
            nested = np.stack(draw, 1)  # a row a level, a column a class
            supervised += [
                Run(repeat, n, boxes_of(nested[:n].ravel().tolist()), []) for n in levels
            ]
            drawn[repeat] = nested.ravel().tolist()
            others = np.setdiff1d(everything, nested)
            others = np.random.default_rng([seed, repeat]).permutation(others).tolist()
            for share in sorted(set(settings.amounts)):
                if (weak := round(share * len(everything)) - nested.size) > 0:
                    pool = sorted(drawn[repeat] + others[:weak])
                    amounts.append(Run(repeat, levels[-1], boxes_of(drawn[repeat]), pool, share))

    def with_all_boxes(held_out: np.ndarray) -> Run:
        kept, left = training & ~held_out, np.flatnonzero(held_out).tolist()
        known = boxes_of(np.flatnonzero(kept & boxed).tolist())
        return Run(0, 0, known, np.flatnonzero(kept).tolist(), held_out=left)

    folds = _folds(games, training & boxed, settings.folds)
    kinds: dict[Runs, list[Run]] = {
        "nothing": [Run(0, 0, {}, [])],
        "labels": [Run(repeat, 0, {}, everything) for repeat in range(settings.repeats)],
        "draws": supervised,
        "draws and labels": [
            Run(run.repeat, run.level, run.targets, everything) for run in supervised
        ],
        "fewer labels": amounts,
        # The last run has every box. The others leave out some games, to be scored on those.
        "every box": [with_all_boxes(fold) for fold in [*folds, np.zeros_like(training)]],
    }
    runs = {name: kinds[variant.runs] for name, variant in VARIANTS.items()}
    return Plan(runs, drawn, limit if choices else "no training clip has a box")


def _folds(games: np.ndarray, boxed: np.ndarray, count: int) -> list[np.ndarray]:
    """The clips of each fold. Games with boxes are dealt out largest first, to even the folds."""
    names, sizes = np.unique(games[boxed], return_counts=True)
    count = min(count, len(names))
    loads, dealt = np.zeros(count), np.zeros(len(names), int)
    for game in np.argsort(-sizes, kind="stable") if count > 1 else ():
        dealt[game] = loads.argmin()
        loads[dealt[game]] += sizes[game]
    return [np.isin(games, names[dealt == fold]) for fold in range(count) if count > 1]


def _draws(clips: np.ndarray, size: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Draws that share no clip for as long as there are enough."""
    while True:
        yield from rng.permutation(clips)[: len(clips) // size * size].reshape(-1, size)
