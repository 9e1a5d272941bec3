from dataclasses import replace

import numpy as np
import pytest
import torch
from miniature import save_tiny_backbone
from pictured import make_study
from toy import MADE_WITH, toy_study

from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.fit import fit, make_task
from whodunk.grounding.model import GroundingModel
from whodunk.grounding.predict import chosen_boxes, predict
from whodunk.grounding.settings import GroundingSettings, ProtocolSettings
from whodunk.grounding.sources import Frozen, fit_inputs
from whodunk.grounding.stages import list_actors, plan_study, predict_actors
from whodunk.grounding.train_stage import apply_model, train_variant
from whodunk.grounding.variants import VARIANTS
from whodunk.project.config import load_config
from whodunk.sport import GENERIC

QUICK = GroundingSettings(burn_in_steps=20, steps=20, rate=0.01, cues=False)


def train(clips, runs, attention=False, settings=QUICK):
    inputs = fit_inputs(clips, settings)
    variant = VARIANTS["attention" if attention else "semi"]
    task = make_task(variant, runs, clips, GENERIC, settings, 0)
    return fit(task, clips, inputs, Frozen.reduce(clips, inputs))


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
        np.testing.assert_allclose(together.attention[number], alone.attention[0], atol=5e-3)


@pytest.mark.parametrize("variant", ["supervised", "semi", "attention", "weak"])
def test_each_variant_learns_to_find_the_actor(study, variant):
    clips, truth, plan = study
    settings = QUICK.model_copy(update={"burn_in_steps": 100, "steps": 200})
    _, outcome = train(clips, plan.runs[variant][-1:], variant == "attention", settings)
    chosen = predict(outcome.log_odds[0], clips.actions, clips.mask, False).given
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
    inputs = Frozen.reduce(clips, loaded.inputs)(batch)
    log_odds, _ = loaded.score(*inputs, torch.from_numpy(clips.mask))
    np.testing.assert_allclose(log_odds.cpu(), outcome.log_odds, atol=0.02)
    assert loaded.classes == ["dunk", "layup"]
    with pytest.raises(UserError, match=r"features\.backbone is 'vgg', not 'toy'"):
        loaded.require(MADE_WITH | {"features": {"backbone": "vgg"}}, "other.h5")


def trained(name, clips, truth, settings, sport=GENERIC):
    runs = plan_study(clips, truth, ProtocolSettings(folds=2), 0).runs[name]
    task = make_task(VARIANTS[name], runs, clips, sport, settings, 0)
    inputs = fit_inputs(clips, settings)
    return train_variant(task, clips, inputs, Frozen.reduce(clips, inputs))


def test_only_the_final_model_starts_from_the_shipped_one(study, tmp_path):
    clips, truth, _ = study
    idle = GroundingSettings(burn_in_steps=0, steps=0)
    shipped = trained("untrained", clips, truth, idle, replace(GENERIC, start={"tall": 2})).model
    shipped.calibration[:] = 0.5
    shipped.save(tmp_path / "shipped.safetensors")
    sport = replace(GENERIC, model=tmp_path / "shipped.safetensors")
    final, studied = (trained(v, clips, truth, idle, sport).model for v in ("final", "all_boxes"))
    tall = clips.cues.index("tall")
    assert final.heads.start[tall].item() == pytest.approx(2, abs=0.05)
    assert studied.heads.start[tall] == 0
    assert (final.calibration == 0.5).all() and np.isnan(studied.calibration).all()


def test_the_confidence_is_calibrated_on_games_that_were_held_out(tmp_path):
    """With boxes on random people, a model is right in a quarter of such clips."""
    clips, truth = toy_study(tmp_path, train=30, games=4)
    actors = np.random.default_rng(1).integers(4, size=len(clips.mask))
    guessed = replace(truth, overlaps=np.eye(5)[actors][:, None] * clips.mask)
    settings = QUICK.model_copy(update={"burn_in_steps": 200, "steps": 0, "prior": 0})
    means = []
    for each in (truth, guessed):
        trained("all_boxes", clips, each, settings).save_scores(tmp_path / "gains.h5")
        means.append(list_actors(clips, each, tmp_path / "gains.h5").confidence.mean())
    assert means[0] > 0.8 and means[1] < 0.4


def test_a_model_without_a_backbone_applies_to_features_with_one(tmp_path):
    def study_with(name, backbone):
        features = {"backbone": backbone, "crop_px": [32, 32]}
        given = {"data": "d", "features": features, "grounding": {"burn_in_steps": 5, "steps": 5}}
        return make_study(tmp_path / name, load_config(given))

    log_odds, _ = study_with("cues", None)("model")
    study_with("looks", str(save_tiny_backbone(tmp_path / "cnn")))
    applied = apply_model(
        tmp_path / "cues/model.safetensors", StoredClips([tmp_path / "looks/x.h5"])
    )
    np.testing.assert_array_equal(applied.outcome.log_odds, log_odds)


def test_divergence_is_an_error(study):
    clips, _, plan = study
    wild = QUICK.model_copy(update={"rate": 1e30, "optimiser": "sgd"})
    with pytest.raises(UserError, match=r"Lower grounding\.rate"):
        train(clips, plan.runs["semi"], settings=wild)


def test_the_tables_score_the_boxes_that_users_get(tmp_path):
    clips, truth = toy_study(tmp_path)
    clips.boxes[:, :, 1] = clips.boxes[:, :, 0] + 8  # two tracks of one person, which vote
    trained("all_boxes", clips, truth, QUICK).save_scores(gains := tmp_path / "gains.h5")
    made, listed = predict_actors(clips, gains), list_actors(clips, truth, gains)
    np.testing.assert_allclose(made["given_boxes"][-1].reshape(-1, 4), listed[CORNERS], atol=0.051)
    for kind in ("given", "free"):
        best = chosen_boxes(clips.boxes, made[kind][-1])
        assert 1 < np.abs(made[f"{kind}_boxes"][-1] - best).max() <= 4


def test_cues_are_left_out_by_name(study):
    clips, _, plan = study
    settings = QUICK.model_copy(update={"cues": True, "without_cues": ["*ball*", "tall"]})
    model, _ = train(clips, plan.runs["supervised"][:1], settings=settings)
    kept = [name for name in clips.cues if "ball" not in name and name != "tall"]
    assert model.inputs.cue_names == kept
    means = clips.array("cues")[clips.training][clips.mask[clips.training]].mean(0)
    columns = [clips.cues.index(name) for name in kept]
    np.testing.assert_allclose(model.inputs.cue_mean, means[columns], atol=1e-5)
