"""The grounding grid, trained together against one run at a time.

Usage: python benchmarks/grounding.py [FOLDER]
The features are random, in the paper's sizes. With FOLDER they are kept there, as a results folder.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import compare, timed

from whodunk import store
from whodunk.actions import BASKETBALL
from whodunk.features.cues import CUES
from whodunk.grounding.fit import fit, make_task
from whodunk.grounding.settings import GroundingSettings, ProtocolSettings
from whodunk.grounding.sources import Frozen, fit_inputs
from whodunk.grounding.stages import load_study, plan_study

GAMES, TRAINING_GAMES, CLIPS, FRAMES, SLOTS, DIM = 19, 12, 60, 9, 12, 1536
SAMPLE = GroundingSettings(burn_in_steps=20, steps=600)  # a fiftieth of the schedule


def write_game(folder: Path, game: int) -> None:
    rng, shape = np.random.default_rng(game), (CLIPS, FRAMES, SLOTS)
    actions, actors = rng.integers(len(BASKETBALL), size=CLIPS), rng.integers(SLOTS, size=CLIPS)
    appearance = rng.standard_normal((*shape, DIM), np.float32)
    appearance[np.arange(CLIPS), :, actors, :64] += 1.5
    left = 100.0 * np.arange(SLOTS)
    boxes = np.float32(
        np.stack([left, 0 * left, left + 60, 0 * left + 150], -1) * np.ones((*shape, 1))
    )
    table = {"game": f"g{game}", "split": "train" if game < TRAINING_GAMES else "test"}
    with store.create(
        folder / f"features/g{game}.h5", "features", {"detect": {"candidates": SLOTS}}
    ) as file:
        store.write_table(
            file, "clips", pd.DataFrame(table | {"action": np.array(BASKETBALL)[actions]})
        )
        file.update(
            appearance=appearance.astype(np.float16),
            scene=rng.standard_normal((CLIPS, FRAMES, DIM // 4)).astype(np.float16),
            cues=rng.standard_normal((*shape, len(CUES)), np.float32),
            links=np.tile(np.eye(SLOTS, dtype=np.float32), (CLIPS, FRAMES - 1, 1, 1)),
            boxes=boxes,
            mask=np.ones(shape, bool),
            sizes=np.tile([1280, 720], (CLIPS, 1)),
        )
    with store.create(folder / f"truth/g{game}.h5", "truth", {}) as file:
        file.update(boxes=boxes[np.arange(CLIPS), :, actors], annotated=np.ones(shape[:2], bool))


def main(folder: Path) -> None:
    for game in range(GAMES):
        write_game(folder, game)
    clips, truth = load_study(
        *(sorted(folder.glob(f"{kind}/*.h5")) for kind in ("features", "truth"))
    )
    plan, inputs = plan_study(clips, truth, ProtocolSettings(), 0), fit_inputs(clips, SAMPLE)
    source = Frozen(clips, inputs)

    def accuracies(variant: str, runs: list) -> list[float]:
        outcome = fit(make_task(variant, runs, clips, SAMPLE, 0), clips, inputs, source)[1]
        labelled = outcome.gains[:, np.arange(len(clips.actions)), ..., clips.actions]
        return [
            truth.hits(gains.argmax(-1))[~clips.training].mean()
            for gains in labelled.swapaxes(0, 1)
        ]

    accuracies("supervised", plan.runs["supervised"][:1])  # pays for torch's lazy imports
    for variant in ("semi", "attention"):
        runs = plan.runs[variant]
        ours = timed(lambda v=variant, r=runs: accuracies(v, r))
        alone = timed(lambda v=variant, r=runs: [accuracies(v, [run])[0] for run in r[::6]])
        gap = np.abs(np.subtract(alone.result, ours.result[::6])).max()
        agreement = f"Accuracy {np.mean(ours.result):.3f}, at most {gap:.4f} from a run alone."
        compare(f"{len(runs)} {variant} runs", alone.times(len(runs) / 5), ours, agreement)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
