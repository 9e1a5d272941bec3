"""Files of each released format still open whole. Never regenerate them."""

import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

from whodunk.errors import UserError
from whodunk.grounding import format1
from whodunk.grounding.features.stored import StoredClips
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
        assert (file["boxes"].shape, file["mask"].shape) == ((1, 2, 2, 4), (1, 2, 2))


def test_a_model_still_finds_the_actors_in_its_features(tmp_path):
    clips, truth = load_study([V1 / "features.h5"], [V1 / "truth.h5"])
    apply_model(V1 / "grounding.safetensors", clips).save_scores(tmp_path / "gains.h5")
    actors = list_actors(clips, truth, tmp_path / "gains.h5")
    assert actors.iou.tolist() == [1] * 24
    assert actors.confidence.isna().all()  # it was never calibrated


def test_features_whose_people_change_slots_are_put_in_order(tmp_path):
    """Format 1 sorted each frame anew. The stored file happens to keep one order."""
    shuffled = shutil.copy(V1 / "features.h5", tmp_path)
    with h5py.File(shuffled, "a") as file:
        people = np.indices(file["mask"].shape)[-1]  # who is in each slot
        people[:, 1:] = np.random.default_rng(0).permuted(people[:, 1:], axis=-1)
        clip, frame, _ = np.indices(people.shape)
        for name in format1.BY_CANDIDATE:
            file[name][...] = file[name][()][clip, frame, people]
        file["links"][...] = 0.05 + 0.75 * (people[:, :-1, :, None] == people[:, 1:, None])
    clips = StoredClips([shuffled])
    assert clips.cues == format1.CUES
    with h5py.File(V1 / "features.h5") as stored:
        for name in ("appearance", "cues", "boxes", "mask", "scene"):
            np.testing.assert_array_equal(clips.array(name), stored[name])
            np.testing.assert_array_equal(next(clips.chunks(name))[0], stored[name])


def test_a_model_finds_its_cues_by_name_among_newer_ones(tmp_path):
    old = StoredClips([V1 / "features.h5"])
    with h5py.File(newer := shutil.copy(V1 / "features.h5", tmp_path), "a") as file:
        cues = file.pop("cues")[()]
        file["cues"] = np.concatenate([9 * cues[..., :1], cues[..., ::-1]], -1)
        file.attrs.update(format_version=2, cues=["new", *format1.CUES[::-1]])
    before, after = (
        apply_model(V1 / "grounding.safetensors", clips).outcome.log_odds
        for clips in (old, StoredClips([newer]))
    )
    np.testing.assert_array_equal(before, after)


def test_a_newer_format_or_another_kind_is_refused(tmp_path):
    newer = shutil.copy(V1 / "truth.h5", tmp_path)
    with h5py.File(newer, "a") as file:
        file.attrs["format_version"] = store.FORMAT_VERSION + 1
    with pytest.raises(UserError, match="Upgrade whodunk"):
        store.read(newer, "truth")
    with pytest.raises(UserError, match="holds truth, not features"):
        store.read(V1 / "truth.h5", "features")
