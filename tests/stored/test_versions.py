"""Files of each released format still open whole. Never regenerate them."""

import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from whodunk.vision.detection.candidates import Candidates

from whodunk.errors import UserError
from whodunk.grounding.framefile import read_clips
from whodunk.grounding.stages import list_actors, load_study
from whodunk.grounding.train_stage import apply_model
from whodunk.io import store
from whodunk.io.sheets import read_sheets

V1 = Path(__file__).with_name("v1")


def test_sheets():
    sheets = read_sheets(V1)
    assert sheets.videos.loc[0, ["game", "plays", "team"]].tolist() == ["007", "401585607", "GS"]
    assert sheets.events.loc[0, ["time_s", "play_id"]].tolist() == [1.5, "40158560712"]
    assert sheets.boxes.loc[1, ["frame", "visible", "actor"]].tolist() == [7, False, "1"]


def test_frames_and_candidates():
    (clip,) = read_clips(V1 / "frames.h5")
    assert (clip.times_s.tolist(), clip.speed) == ([0.25, 0.75], 1)
    np.testing.assert_allclose(clip.images[1][0, 0], [200, 100, 250], atol=3)
    with store.read(V1 / "candidates.h5", "candidates") as file:
        assert Candidates(**{name: data[0] for name, data in file.items()}).boxes.shape == (2, 2, 4)


def test_a_model_still_finds_the_actors_in_its_features(tmp_path):
    clips, truth = load_study([V1 / "features.h5"], [V1 / "truth.h5"])
    apply_model(V1 / "grounding.safetensors", clips, tmp_path / "gains.h5")
    assert list_actors(clips, truth, tmp_path / "gains.h5").iou.tolist() == [1] * 24


def test_a_newer_format_or_another_kind_is_refused(tmp_path):
    newer = shutil.copy(V1 / "truth.h5", tmp_path)
    with h5py.File(newer, "a") as file:
        file.attrs["format_version"] = store.FORMAT_VERSION + 1
    with pytest.raises(UserError, match="Upgrade whodunk"):
        store.read(newer, "truth")
    with pytest.raises(UserError, match="holds truth, not features"):
        store.read(V1 / "truth.h5", "features")
