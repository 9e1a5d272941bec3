"""The grounding grid, trained together against one run at a time.

Usage: python benchmarks/grounding.py [GAMES]
The features are random, with 60 clips a game. Given GAMES, it times the full protocol instead,
from stored features to tables on two cores: 19 is the paper's size.
"""

import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from timing import compare, timed

from whodunk.basketball.classes import SHOTS
from whodunk.basketball.sport import BASKETBALL
from whodunk.grounding.fit import fit, make_task
from whodunk.grounding.scores import GroundingResults
from whodunk.grounding.settings import GroundingSettings, ProtocolSettings
from whodunk.grounding.sources import Frozen, fit_inputs
from whodunk.grounding.stages import load_study, plan_study, predict_actors
from whodunk.grounding.tables import GroundingTables
from whodunk.grounding.train_stage import train_variant
from whodunk.grounding.variants import STUDIED, VARIANTS
from whodunk.io import store

GAMES, CLIPS, FRAMES, SLOTS, DIM = 19, 60, 9, 12, 1536
SAMPLE = GroundingSettings(burn_in_steps=20, steps=600)  # a fiftieth of the schedule


def write_game(folder: Path, game: int) -> None:
    rng, shape = np.random.default_rng(game), (CLIPS, FRAMES, SLOTS)
    actions, actors = rng.integers(len(SHOTS), size=CLIPS), rng.integers(SLOTS, size=CLIPS)
    appearance = rng.standard_normal((*shape, DIM), np.float32)
    appearance[np.arange(CLIPS), :, actors, :64] += 1.5
    left = 100.0 * np.arange(SLOTS)
    boxes = np.float32(
        np.stack([left, 0 * left, left + 60, 0 * left + 150], -1) * np.ones((*shape, 1))
    )
    table = {"game": f"g{game}", "split": "test" if game % 3 == 0 else "train"}
    with store.create(
        folder / f"features/g{game}.h5", "features", {"detect": {"candidates": SLOTS}}
    ) as file:
        store.write_table(file, "clips", pd.DataFrame(table | {"action": np.array(SHOTS)[actions]}))
        file.attrs["cues"] = list(BASKETBALL.cues)
        file.update(
            appearance=appearance.astype(np.float16),
            scene=rng.standard_normal((CLIPS, FRAMES, DIM // 4)).astype(np.float16),
            cues=rng.standard_normal((*shape, len(BASKETBALL.cues)), np.float32),
            boxes=boxes,
            mask=np.ones(shape, bool),
            sizes=np.tile([1280, 720], (CLIPS, 1)),
        )
    with store.create(folder / f"truth/g{game}.h5", "truth", {}) as file:
        file.update(boxes=boxes[np.arange(CLIPS), :, actors], annotated=np.ones(shape[:2], bool))


def read(folder: Path) -> tuple:
    return load_study(*(sorted(folder.glob(f"{kind}/*.h5")) for kind in ("features", "truth")))


def train_and_predict(folder: Path, variant: str) -> dict:
    torch.set_num_threads(1)
    clips, truth = read(folder)
    runs = plan_study(clips, truth, ProtocolSettings(), 0).runs[variant]
    model, gains = folder / f"{variant}.safetensors", folder / f"{variant}.h5"
    task = make_task(VARIANTS[variant], runs, clips, BASKETBALL, GroundingSettings(), 0)
    inputs = fit_inputs(clips, task.settings)
    train_variant(task, clips, inputs, Frozen.reduce(clips, inputs)).save(model, gains)
    return predict_actors(clips, gains)


def full_protocol(folder: Path) -> None:
    def tables() -> dict:
        with ProcessPoolExecutor(2) as cores:
            made = cores.map(partial(train_and_predict, folder), STUDIED)
            predictions = dict(zip(STUDIED, made, strict=True))
        clips, truth = read(folder)
        study = GroundingResults(
            clips, truth, plan_study(clips, truth, ProtocolSettings(), 0), predictions
        )
        return GroundingTables(study, ProtocolSettings(), "random", []).all()

    whole = timed(tables)
    peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(whole.result["baselines"].cells)
    print(f"{whole.wall_s:.0f} s, {whole.cpu_s:.0f} s of CPU, largest job {peak_mb:.0f} MB")


def grid(folder: Path) -> None:
    clips, truth = read(folder)
    plan, inputs = plan_study(clips, truth, ProtocolSettings(), 0), fit_inputs(clips, SAMPLE)
    source = Frozen.reduce(clips, inputs)

    def accuracies(variant: str, runs: list) -> list[float]:
        outcome = fit(
            make_task(VARIANTS[variant], runs, clips, BASKETBALL, SAMPLE, 0), clips, inputs, source
        )[1]
        labelled = outcome.log_odds[:, np.arange(len(clips.actions)), ..., clips.actions]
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
        for game in range(int(sys.argv[1]) if sys.argv[1:] else GAMES):
            write_game(Path(scratch), game)
        (full_protocol if sys.argv[1:] else grid)(Path(scratch))
