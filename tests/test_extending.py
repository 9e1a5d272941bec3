"""The examples of docs/extending.md, applied to a copy of the source and then run."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from miniature import CHECKOUT

from whodunk.grounding.settings import ProtocolSettings

PROTOCOL = ProtocolSettings(repeats=2)
PAGE = (CHECKOUT / "docs/extending.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def test_the_examples_work(tmp_path):
    shutil.copytree(CHECKOUT / "src", tmp_path / "src")
    for block in blocks("diff"):
        name, *lines = block.splitlines(keepends=True)
        path = tmp_path / name.removeprefix("--- ").strip()
        old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        text = path.read_text()
        assert not old or text.count(old) == 1, f"{path.name} has changed. Update the example."
        path.write_text(text.replace(old, new) if old else f"{text}\n\n{new}")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "src")}
    run = subprocess.run(
        [sys.executable, __file__], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr[-3000:]


def use_the_cue():
    from sightings import observed

    from whodunk.basketball.sport import BASKETBALL
    from whodunk.vision.cues import Event
    from whodunk.vision.tracks import link_tracks

    times_s = np.linspace(0, 2, 31)
    boxes = np.array([100, 60, 130, 140]) + times_s[:, None, None] * [20, 0, 20, 0]
    tracks = link_tracks(observed(times_s, boxes, size=(320, 180)))
    tracks.seen.rims[:] = 10, 10, 30, 20, 0.9
    np.testing.assert_allclose(BASKETBALL.cues["fade"](Event(tracks, 1)), [0.15], atol=0.02)


def use_the_backbone():
    import timm
    import torch
    from safetensors.torch import save_file

    from whodunk.vision.backbones import load_backbone

    Path("vit").mkdir()
    save_file(timm.create_model("test_vit").state_dict(), "vit/model.safetensors")
    Path("vit/config.json").write_text('{"architecture": "test_vit"}')
    backbone = load_backbone("vit")
    assert backbone.feature_map(torch.zeros(2, 3, 140, 70)).shape == (2, backbone.dim, 9, 5)


def use_the_variant_and_the_sport(clips, truth, plan):
    from whodunk.grounding.fit import make_task
    from whodunk.grounding.scores import GroundingResults
    from whodunk.grounding.sources import Frozen, fit_inputs
    from whodunk.grounding.stages import predict_actors
    from whodunk.grounding.tables import GroundingTables
    from whodunk.grounding.train_stage import train_variant
    from whodunk.grounding.variants import VARIANTS
    from whodunk.project.config import load_config
    from whodunk.project.sports import SPORTS

    quick = {"burn_in_steps": 80, "steps": 40, "rate": 0.03, "prior": 1}
    config = load_config({"data": "d", "sport": "volleyball", "grounding": quick})
    sport, settings = SPORTS[config.sport], config.grounding
    task = make_task(VARIANTS["ranking"], plan.runs["ranking"], clips, sport, settings, 0)
    assert task.loss.__name__ == "ranking_losses" and task.start == {"jumped": 1}
    inputs = fit_inputs(clips, settings)
    train_variant(task, clips, inputs, Frozen.reduce(clips, inputs)).save_scores("gains.h5")
    study = GroundingResults(clips, truth, plan, {"ranking": predict_actors(clips, "gains.h5")})
    table = GroundingTables(study, PROTOCOL, "toy", []).all()["table2"]
    assert table.frame["Ranking", 5]["overall"] > 0.8  # chance is 0.22


def use_the_dataset(clips, truth, plan):
    from whodunk.grounding.dataset import ClipDataset
    from whodunk.grounding.targets import box_hits

    replace(plan, features=["../features.h5"]).save("results/grounding/plan.json")
    (example,) = blocks("python")
    exec(example, {})
    boxes = pd.read_csv("linear.csv")[["x1", "y1", "x2", "y2"]].to_numpy()
    accuracy = box_hits(boxes, truth.boxes[~clips.training].reshape(-1, 4)).mean()
    assert accuracy > 0.5, accuracy  # most of the toy's features are noise

    def boxed(split, **draw):
        dataset = ClipDataset("results", split, **draw)
        return sorted(dataset.clips["clip"][[bool(item["target"].max() >= 0) for item in dataset]])

    draws = plan.draws(clips.table).query("level == 2 and repeat == 1")
    assert boxed("train", level=2, repeat=1) == sorted(draws["clip"]) and len(draws) == 4
    assert len(boxed("train", level=None)) == 16
    assert boxed("train") == boxed("test", level=None) == []


if __name__ == "__main__":
    import torch
    from toy import toy_study

    from whodunk.grounding.stages import plan_study

    torch.manual_seed(0)
    study = toy_study(Path("results"))
    planned = plan_study(*study, PROTOCOL, 0)
    use_the_cue()
    use_the_backbone()
    use_the_variant_and_the_sport(*study, planned)
    use_the_dataset(*study, planned)
