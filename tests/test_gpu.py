"""Features and both kinds of training agree between a GPU and the CPU."""

import numpy as np
import pytest
import torch
from miniature import save_tiny_backbone
from pictured import RUN, make_study, paper_recipe
from toy import toy_study

from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.fit import fit, make_task
from whodunk.grounding.settings import GroundingSettings, ProtocolSettings
from whodunk.grounding.sources import Frozen, fit_inputs
from whodunk.grounding.stages import plan_study
from whodunk.grounding.variants import VARIANTS
from whodunk.sport import GENERIC

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


def on_both(work, monkeypatch):
    gpu = work("gpu")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    return gpu, work("cpu")


def test_frozen_training(tmp_path, monkeypatch):
    clips, truth = toy_study(tmp_path)
    runs = plan_study(clips, truth, ProtocolSettings(levels=[1, 2], repeats=2), 0).runs["attention"]
    settings = GroundingSettings(burn_in_steps=100, steps=100)

    def log_odds(_):
        task = make_task(VARIANTS["attention"], runs, clips, GENERIC, settings, 0)
        inputs = fit_inputs(clips, settings)
        return fit(task, clips, inputs, Frozen.reduce(clips, inputs))[1].log_odds

    np.testing.assert_allclose(*on_both(log_odds, monkeypatch), atol=0.05)


def test_features_and_fine_tuning(tmp_path, monkeypatch):
    schedule = {"burn_in_steps": 15, "steps": 15, "optimiser": "adam", "rate": 0.01}
    config = paper_recipe(save_tiny_backbone(tmp_path / "cnn"), [32, 32], **schedule)

    def outcome(name):
        log_odds, _ = make_study(tmp_path / name, config)("run", [RUN])
        appearance = StoredClips([tmp_path / name / "x.h5"]).array("appearance")
        chosen = log_odds[0, range(4), ..., [0, 1, 0, 1]].argmax(-1)
        return torch.from_numpy(appearance).float(), chosen

    gpu, cpu = on_both(outcome, monkeypatch)
    assert torch.cosine_similarity(gpu[0], cpu[0], -1).min() > 0.99
    np.testing.assert_array_equal(gpu[1], cpu[1])
