import pytest

from whodunk.config import Config, load_config
from whodunk.errors import UserError


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"sead": 1}, "no setting sead. Remove it, or use: seed"),
        ({"grounding": {"step": 1}}, "no setting grounding.step. Remove it, or use: steps"),
        ({"clips": {"frames": 0}}, "clips.frames is 0"),
        ({"clips": 3}, "clips is 3"),
    ],
)
def test_a_wrong_setting_is_named(given, message):
    with pytest.raises(UserError, match=message):
        load_config(given)


def test_only_the_demo_has_a_short_schedule():
    assert load_config({"data": None}).grounding.steps < 1000
    assert load_config({"data": "mine", "grounding": None}).grounding == Config().grounding


def test_a_recipe_yields_to_explicit_settings():
    config = load_config({"data": "d", "recipe": "paper", "grounding": {"steps": 5}})
    assert (config.features.backbone, config.detect.candidates) == ("alexnet", 10)
    assert (config.grounding.finetune, config.grounding.steps) == (True, 5)
