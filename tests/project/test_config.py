import json
from pathlib import Path

import pytest

from whodunk.errors import UserError
from whodunk.project.config import Config, load_config, read_config
from whodunk.project.layers import Layers


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"sead": 1}, "no setting sead. Remove it, or use: seed"),
        ({"grounding": {"step": 1}}, "no setting grounding.step. Remove it, or use: steps"),
        ({"clips": {"frames": 0}}, "clips.frames is 0"),
        ({"sport": "soccer"}, "sport is 'soccer': Input should be 'basketball' or 'generic'"),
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


def test_one_nested_setting_leaves_the_rest_of_a_preset():
    person = load_config({"tubes": {"person": {"max_tubes": 5}}}).tubes.person
    assert (person.max_tubes, person.detections) == (5, load_config({}).tubes.person.detections)


def test_every_setting_can_be_assigned_as_text(tmp_path, monkeypatch):
    def assignments(values, prefix=""):
        for name, value in values.items():
            if isinstance(value, dict) and value:
                yield from assignments(value, f"{prefix}{name}.")
            else:
                yield f"{prefix}{name}={value if isinstance(value, str) else json.dumps(value)}"

    monkeypatch.chdir(tmp_path)
    typed = list(assignments(Config().model_dump(mode="json")))
    assert read_config(Layers([], typed), demo=False).model_dump() == Config().model_dump()


CLEAN = "data: my games\nclips:\n  frames: 5\n"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "data:\tmy games\t# here\nclips:\n\tframes: 5\t\nplays:\n",
        '{"data": "my games", "clips": {"frames": 5}}',
    ],
)
def test_a_file_as_people_type_it(tmp_path, text):
    (tmp_path / "c.yaml").write_bytes(text.encode())
    expected = load_config({"data": "my games", "clips": {"frames": 5}})
    assert read_config(Layers([tmp_path / "c.yaml"])) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{CLEAN}clips:\n  after_s: 1\n".encode(), "line 4: `clips` is already set on line 2"),
        (f"{CLEAN}  frames: 6\n".encode(), "line 4: `frames` is already set on line 3"),
        (CLEAN.encode("utf-16"), "is not UTF-8"),
        (b"data: a\n  seed: 1\n", "line 2: mapping values"),
        (b'data: "C:\\games"', "line 1: .* single quotes"),
        (b"name: 2024-13-01", "month must be"),
        (b"name: a\x00", "unacceptable character"),
        (b"data=games", "holds no settings"),
        (b"data: !!python/object/apply:os.getcwd []", "could not determine a constructor"),
        (b"sead: 1", "There is no setting sead"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, content, message):
    (tmp_path / "c.yaml").write_bytes(content)
    with pytest.raises(UserError, match=rf"c\.yaml.*{message}"):
        read_config(Layers([tmp_path / "c.yaml"]))


def test_the_folders_own_file_is_the_default(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert read_config(Layers()) == load_config({})
    Path("config.yaml").write_text("results: ~/out")
    assert read_config(Layers()).results == Path.home() / "out"
    with pytest.raises(UserError, match=r"gone\.yaml cannot be read"):
        read_config(Layers(["gone.yaml"]))


@pytest.mark.parametrize(
    ("given", "sport", "detector"),
    [
        ({}, "basketball", "basketball"),
        ({}, "generic", "facebook/detr-resnet-50"),
        ({"detect": {"model": "basketball"}}, "generic", "basketball"),
        (
            {"recipe": "paper", "detect": {"training": {"labels": "l"}}},
            "basketball",
            "results/models/detector.safetensors",
        ),
    ],
)
def test_the_detector_suits_the_sport_and_the_recipe(given, sport, detector):
    assert load_config(given).for_sport(sport).detect.model == detector
