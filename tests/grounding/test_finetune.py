import numpy as np
import pytest
import torch
from miniature import save_tiny_backbone
from pictured import ACTORS, RUN, make_study, paper_recipe
from torchvision.models import alexnet

from whodunk.errors import UserError
from whodunk.grounding import finetune, train
from whodunk.grounding.locator import Locator
from whodunk.grounding.model import GroundingModel
from whodunk.project.config import load_config
from whodunk.vision.cues import CUES


def test_fine_tuning_fits_a_few_clips_and_resumes_exactly(tmp_path, monkeypatch):
    schedule = {"burn_in_steps": 15, "steps": 15, "optimiser": "adam", "rate": 0.01}
    run = make_study(
        tmp_path, paper_recipe(save_tiny_backbone(tmp_path / "cnn"), [32, 32], **schedule)
    )
    log_odds, curves = run("whole", [RUN, RUN])
    assert curves[-1, 2] < curves[0, 2] / 2
    assert log_odds[0, range(4), 0, :, [0, 1, 0, 1]].argmax(-1).tolist() == ACTORS
    networks = GroundingModel.load(tmp_path / "whole.safetensors").networks
    crop, frame = (networks[f"{n}.network.conv1.0.weight"] for n in ("backbone", "frame_backbone"))
    assert not torch.equal(crop, frame)
    locating = Locator(tmp_path / "whole.safetensors", CUES).scorer.encoder.cpu().state_dict()
    torch.testing.assert_close(dict(locating), networks, rtol=0, atol=0)

    calls, forward = [], finetune.Live.forward

    def dies_in_the_second_run(self, batch):
        calls.append(batch)
        if len(calls) == 55:
            raise KeyboardInterrupt
        return forward(self, batch)

    monkeypatch.setattr(train, "CHECKPOINT_STEPS", 10)
    monkeypatch.setattr(finetune.Live, "forward", dies_in_the_second_run)
    with pytest.raises(KeyboardInterrupt):
        run("broken", [RUN, RUN])
    for resumed, expected in zip(run("broken", [RUN, RUN]), (log_odds, curves), strict=True):
        np.testing.assert_array_equal(resumed, expected)
    assert len(calls) == 55 + 10 + 2  # the steps since the checkpoint, and scoring
    assert not list((tmp_path / "broken").glob("*.pt"))


def test_the_papers_two_alexnets_train_from_a_local_weights_file(tmp_path):
    torch.manual_seed(0)
    torch.save(start := alexnet().state_dict(), tmp_path / "alexnet.pth")
    run = make_study(
        tmp_path, paper_recipe(tmp_path / "alexnet.pth", [64, 64], burn_in_steps=1, steps=2)
    )
    assert np.isfinite(run("paper")[0]).all()
    networks = GroundingModel.load(tmp_path / "paper.safetensors").networks
    for name in ("backbone", "frame_backbone"):
        assert not torch.equal(
            networks[f"{name}.convolutions.0.weight"], start["features.0.weight"]
        )


def test_there_is_nothing_to_fine_tune_without_a_backbone(tmp_path):
    config = load_config({"data": "d", "features": {"backbone": None}})
    config = config.model_copy(
        update={"grounding": config.grounding.model_copy(update={"finetune": True})}
    )
    with pytest.raises(UserError, match=r"Set features\.backbone"):
        make_study(tmp_path, config)("run")
