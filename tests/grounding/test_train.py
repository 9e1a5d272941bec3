import numpy as np
import pytest
import torch
from toy import MADE_WITH, toy_study

from whodunk.errors import UserError
from whodunk.grounding.fit import fit, make_task
from whodunk.grounding.model import GroundingModel
from whodunk.grounding.predict import predict
from whodunk.grounding.settings import GroundingSettings, ProtocolSettings
from whodunk.grounding.sources import Frozen, fit_inputs
from whodunk.grounding.stages import plan_study

QUICK = GroundingSettings(burn_in_steps=20, steps=20, rate=0.01, cues=False)


def train(clips, runs, attention=False, settings=QUICK):
    inputs = fit_inputs(clips, settings)
    task = make_task("attention" if attention else "semi", runs, clips, settings, 0)
    return fit(task, clips, inputs, Frozen(clips, inputs))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    clips, truth = toy_study(tmp_path_factory.mktemp("toy"))
    return clips, truth, plan_study(clips, truth, ProtocolSettings(levels=[1, 2], repeats=2), 0)


@pytest.mark.parametrize("variant", ["supervised", "semi", "attention", "amounts", "weak"])
def test_batched_runs_equal_runs_trained_alone(study, variant):
    clips, _, plan = study
    runs, attention = plan.runs[variant], variant in ("attention", "amounts")
    _, together = train(clips, runs, attention)
    assert len(runs) > 1
    for number, run in enumerate(runs):
        _, alone = train(clips, [run], attention)
        np.testing.assert_allclose(together.log_odds[number], alone.log_odds[0], atol=0.02)
        np.testing.assert_allclose(together.attention[number], alone.attention[0], atol=1e-3)


@pytest.mark.parametrize("variant", ["supervised", "semi", "attention", "weak"])
def test_each_variant_learns_to_find_the_actor(study, variant):
    clips, truth, plan = study
    settings = QUICK.model_copy(update={"burn_in_steps": 100, "steps": 200})
    _, outcome = train(clips, plan.runs[variant][-1:], variant == "attention", settings)
    chosen = predict(outcome.log_odds[0], clips.actions, clips.mask, clips.array("links"), 0).given
    assert truth.hits(chosen)[~clips.training].mean() > 0.8  # chance is 0.22


def test_semi_supervised_runs_start_from_the_supervised_model(study):
    clips, _, plan = study
    _, supervised = train(clips, plan.runs["supervised"])
    _, start = train(clips, plan.runs["attention"], True, QUICK.model_copy(update={"steps": 0}))
    np.testing.assert_array_equal(supervised.log_odds, start.log_odds)


def test_what_lies_in_padding_changes_nothing(study, tmp_path):
    clips, _, plan = study
    settings = QUICK.model_copy(update={"cues": True, "components": 8})
    dirty, _ = toy_study(tmp_path, padding=np.nan)
    a, b = (train(each, plan.runs["attention"], True, settings)[1] for each in (clips, dirty))
    np.testing.assert_array_equal(a.log_odds, b.log_odds)
    np.testing.assert_array_equal(a.curves, b.curves)


def test_a_model_file_is_self_contained_and_refuses_other_features(study, tmp_path):
    clips, _, plan = study
    model, outcome = train(clips, plan.runs["final"], True)
    model.save(tmp_path / "m.safetensors")
    loaded = GroundingModel.load(tmp_path / "m.safetensors")
    batch = torch.arange(len(clips.mask))[None]
    log_odds, _ = loaded.score(*Frozen(clips, loaded.inputs)(batch), torch.from_numpy(clips.mask))
    np.testing.assert_allclose(gains.cpu(), outcome.log_odds, atol=0.02)
    assert loaded.classes == ["dunk", "layup"]
    with pytest.raises(UserError, match=r"features\.backbone is 'vgg', not 'toy'"):
        loaded.require(MADE_WITH | {"features": {"backbone": "vgg"}}, "other.h5")


def test_divergence_is_an_error(study):
    clips, _, plan = study
    wild = QUICK.model_copy(update={"rate": 1e30, "optimiser": "sgd"})
    with pytest.raises(UserError, match=r"Lower grounding\.rate"):
        train(clips, plan.runs["semi"], settings=wild)
