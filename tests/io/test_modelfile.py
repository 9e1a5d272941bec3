import os
from pathlib import Path

import numpy as np
import pytest

from whodunk.basketball.sport import BASKETBALL
from whodunk.errors import UserError
from whodunk.grounding.locator import Locator
from whodunk.grounding.model import GroundingModel
from whodunk.io.files import write_text
from whodunk.io.modelfile import load_model, read_header, save_model


@pytest.fixture(autouse=True)
def _in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("detector.safetensors", "net/config.json", "net/model.safetensors"):
        write_text(name, "first")


@pytest.mark.parametrize(
    ("about", "file"),
    [
        ({"made_with": {"features": {"backbone": "net"}}}, "net/model.safetensors"),
        ({"made_with": {"detect": {"model": "net"}}}, "net/config.json"),
        ({"features": {"backbone": "net"}}, "net/model.safetensors"),
        ({"proposals": {"person": {"model": "detector.safetensors"}}}, "detector.safetensors"),
    ],
)
def test_a_model_opens_only_with_the_weights_that_it_was_trained_with(about, file):
    save_model("m.safetensors", "any", {"w": np.ones(1)}, about)
    write_text(file, "other")
    with pytest.raises(UserError, match=f"other weights than those now in {Path(file).parts[0]}"):
        load_model("m.safetensors", "any")
    write_text(file, "first")
    os.utime(file, (0, 0))
    assert load_model("m.safetensors", "any")[0]["w"] == 1


def test_locating_refuses_a_retrained_detector():
    model = GroundingModel.load(BASKETBALL.model)
    model.made_with["detect"]["model"] = "detector.safetensors"
    model.save("m.safetensors")
    write_text("detector.safetensors", "retrained")
    with pytest.raises(UserError, match="Put the earlier ones back, or train the model again"):
        Locator("m.safetensors", BASKETBALL.cues)


def test_a_folder_of_footage_is_not_taken_for_the_shipped_detector():
    write_text("basketball/a.mp4", "")
    GroundingModel.load(BASKETBALL.model).save("m.safetensors")
    assert read_header("m.safetensors")["local_weights"] == {}
