import pytest

from whodunk.errors import UserError
from whodunk.project.config import load_config
from whodunk.project.studies import Studies

VGG = {"features": {"backbone": "timm/vgg16.tv_in1k"}}


def studies(experiments, **given):
    config = load_config({"data": "d", "experiments": experiments, **given})
    return Studies(config.for_sport("basketball"))


def test_an_experiment_is_one_more_layer_under_its_sport_and_recipe():
    changes = {"looks": {"grounding": {"cues": False}}, "paper": {"recipe": "paper"}, 12: None}
    base, looks, paper, same = (
        config
        for folder, config in studies(changes, grounding={"prior": 7}).configs.items()
        if "/_" not in folder
    )
    assert (base.features.backbone, looks.features.backbone) == (None, "facebook/dinov2-small")
    assert (looks.grounding.prior, looks.grounding.cues) == (7, False)
    assert (paper.grounding.prior, paper.detect.candidates) == (7, 10)
    assert same.model_dump() == base.model_dump() | {"experiments": {}}


def test_a_stage_is_shared_by_all_that_agree_on_it_whatever_their_names():
    loose = {"grounding": {"prior": 1}}
    made = studies(
        {"a": loose, "b": VGG, "c": VGG | loose, "d": VGG | {"detect": {"candidates": 5}}}
    )
    tracks, features = (
        [made.stage(study, stage) for study in made.named.values()]
        for stage in ("candidates", "features")
    )
    assert tracks[:4] == ["candidates"] * 4 and tracks[4] != "candidates"
    assert features[:2] == ["features"] * 2 and features[2] == features[3] != features[4]
    assert studies({"renamed": VGG}).stage("experiments/renamed/", "features") == features[2]


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"experiments": {"a": {"grounding": {"priors": 1}}}}, r"a\.grounding\.priors.*use: prior"),
        ({"experiments": {"a": {"grounding": {"prior": -1}}}}, r"a\.grounding\.prior is -1"),
        ({"experiments": {"a": {"seed": 1}}}, r"experiments\.a\.seed.*recipe, detect"),
        ({"experiments": {"a": {"clips": {"frames": 3}}}}, r"no setting experiments\.a\.clips"),
        ({"experiments": {"../a": {}}}, "only letters"),
        ({"experiments": {"Base": {}}}, "is taken"),
        ({"experiments": ["a"]}, "under it its changes"),
        ({"experiments": {"a": {"detect": {"training": {"labels": "x"}}}}}, "trains one detector"),
        ({"compare": ["sem"]}, "some of untrained, weak"),
        ({"methods": {"Supervised only": "a.csv"}}, "already use the name"),
    ],
)
def test_a_wrong_setting_is_named(given, said):
    with pytest.raises(UserError, match=said):
        load_config(given)
