"""Which clips each run sees, and which of them with boxes."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np

from whodunk.grounding.settings import ProtocolSettings
from whodunk.io.files import write_text


@dataclass(frozen=True)
class Run:
    repeat: int
    level: int  # supervised clips a class; 0 for none, and for the final model
    targets: dict[int, list[int]]  # of its supervised clips: all that it learns of any box
    pool: list[int]  # the clips of the second phase; empty for supervised only
    share: float = 1.0  # of the training clips


@dataclass(frozen=True)
class Plan:
    runs: dict[str, list[Run]]  # by variant
    drawn: list[list[int]]  # each repeat's largest draw, which is never scored
    level_limit: str  # why the higher levels are missing, if they are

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

    semi = [Run(run.repeat, run.level, run.targets, everything) for run in supervised]
    runs = {
        "supervised": supervised,
        "semi": semi,
        "attention": semi,
        "amounts": amounts,
        "no_background": supervised,
        "weak": [Run(repeat, 0, {}, everything) for repeat in range(settings.repeats)],
        "final": [Run(0, 0, boxes_of(np.flatnonzero(training & boxed).tolist()), everything)],
    }
    return Plan(runs, drawn, limit if choices else "no training clip has a box")


def _draws(clips: np.ndarray, size: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Draws that share no clip for as long as there are enough."""
    while True:
        yield from rng.permutation(clips)[: len(clips) // size * size].reshape(-1, size)
