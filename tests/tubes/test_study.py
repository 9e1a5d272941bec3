"""The tube study from tubes to tables, on coloured squares and a tiny network."""

import json
from types import SimpleNamespace

import h5py
import numpy as np
import pandas as pd
import pytest
import timm
import torch
from safetensors.torch import save_file

from whodunk.core.boxes import CORNERS, iou
from whodunk.errors import UserError
from whodunk.io.modelfile import save_model
from whodunk.io.sheets import read_sheets
from whodunk.io.video.read import Video
from whodunk.io.video.write import write_video
from whodunk.tubes import locate
from whodunk.tubes.describe import describe_shard, describe_video
from whodunk.tubes.feature_settings import MaskedFeatures, TubeFeatures
from whodunk.tubes.figures import save_figures
from whodunk.tubes.foreground.embed import embed_shard
from whodunk.tubes.foreground.shards import fit_foreground, mask_shard, propose_shard
from whodunk.tubes.model import TubeModel, grid_points, train_model
from whodunk.tubes.overlaps import measure_tubes
from whodunk.tubes.predictions import Predictions, predict
from whodunk.tubes.scores import TubeResults
from whodunk.tubes.study_settings import TUBE_VARIANTS, Grid, Prior, Training
from whodunk.tubes.tables import all_tables
from whodunk.tubes.tube import Tubes
from whodunk.tubes.tubefile import write_tubes
from whodunk.vision.backbones import load_backbone

PRIOR = "hand-set prior, paper's features"
COLOURS = {"red": (255, 0, 0), "green": (0, 255, 0), "$blue^$": (0, 0, 255)}
ACTOR, BYSTANDER, WHOLE = [8, 16, 40, 48], [56, 16, 88, 48], [0, 0, 96, 64]
VIDEOS = [  # name, action, split, frames, proposals
    *((f"{a}{n}.mp4", a, "train", 3, [BYSTANDER, ACTOR, WHOLE]) for a in COLOURS for n in range(2)),
    ("red test.mp4", "red", "test", 3, [BYSTANDER, ACTOR, WHOLE]),
    ("one frame.mp4", "green", "test", 1, [BYSTANDER, ACTOR]),
    ("no proposals.mp4", "green", "test", 3, []),
]


def tubes_of(boxes, frames):
    return Tubes(np.repeat(np.reshape(boxes, (-1, 1, 4)), frames, axis=1))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    torch.manual_seed(0)
    save_file(timm.create_model("test_resnet").state_dict(), folder / "model.safetensors")
    (folder / "config.json").write_text(json.dumps({"architecture": "test_resnet"}))
    videos = pd.DataFrame(VIDEOS, columns=["video", "action", "split", "frames", "boxes"])
    videos["path"] = [str(folder / video) for video in videos.video]
    for row in videos.itertuples():
        picture = np.full((64, 96, 3), 128, np.uint8)
        picture[16:48, 8:40] = COLOURS[row.action]
        write_video(row.path, [picture] * row.frames, 10)
    tubes = {row.video: tubes_of(row.boxes, row.frames) for row in videos.itertuples()}
    write_tubes(folder / "tubes.h5", tubes.items(), {})

    paths = dict(zip(videos.video, videos.path, strict=True))
    features = TubeFeatures(backbone=str(folder), crops=True, frames=1, size=64)
    shards = [folder / "features.h5"]
    describe_shard(folder / "tubes.h5", paths, features, shards[0])
    labels = videos.query("split == 'train'").set_index("video").action.to_dict()
    recipes = dict.fromkeys(["paper", "best"], (shards, features, None))

    masked, frames = MaskedFeatures(backbone=str(folder), size=128), folder / "frames.h5"
    embed_shard(paths, masked, frames)
    with h5py.File(frames, "r+") as file:  # the squares stand still, so say that they move
        for video in file.values():
            video["motion"][:, 1:3, 1:2] = 1
    foreground = fit_foreground([frames], labels)
    propose_shard(foreground, frames, folder / "blobs.h5")
    for recipe, method, tubes in [
        ("masked", "atm", "tubes"),
        ("foreground", "foreground", "blobs"),
    ]:
        bags = folder / f"{recipe} features.h5"
        mask_shard(foreground, frames, folder / f"{tubes}.h5", bags)
        recipes[recipe] = [bags], masked.model_copy(update={"method": method}), foreground

    training = Training(grid=Grid(keep=[1]), paper_prior=Prior(activation=0))
    for name, variant in TUBE_VARIANTS.items():
        shards, features, mask = recipes[variant.recipe]
        model = train_model(shards, labels, variant, features, {}, training, 0, mask)
        model.save(folder / f"{name}.st")
        model = TubeModel.load(folder / f"{name}.st")
        predict(model, shards, {*paths} - {*labels}).save(folder / f"{name}.h5")
    return SimpleNamespace(folder=folder, videos=videos, paths=paths)


def study_of(trained, boxed):
    rows = [
        (row.video, frame, *ACTOR)
        for row in trained.videos[boxed].itertuples()
        for frame in range(row.frames)
    ]
    boxes = pd.DataFrame(rows, columns=["video", "frame", "x1", "y1", "x2", "y2"])
    for name, sheet in {"videos": trained.videos, "boxes": boxes}.items():
        sheet.to_csv(trained.folder / f"{name}.csv", index=False)
    tube_files = {"atm": [trained.folder / "tubes.h5"], "foreground": [trained.folder / "blobs.h5"]}
    files = {name: trained.folder / f"{name}.h5" for name in [*TUBE_VARIANTS, "overlaps"]}
    measure_tubes(read_sheets(trained.folder), tube_files, files["overlaps"])
    study = TubeResults.load("squares", trained.videos.to_dict("records"), [*tube_files], files)
    names = ("proposals", "recall", "map", "probability", "cases")
    figures = {name: trained.folder / f"{name}.png" for name in names}
    save_figures(study, tube_files, figures)
    assert all(path.read_bytes().startswith(b"\x89PNG") for path in figures.values())
    return study


def test_tables_with_a_class_untested_and_a_video_without_proposals(trained):
    proposals, precision, msero, comparison = all_tables(study_of(trained, slice(None)), 0)
    assert proposals.frame.ATM.tolist() == [1, 0.75, 1, pytest.approx(2.75 / 3), 3, 3]
    # The whole frame, which stands in for the missing proposals, has IoU 1/6 and misses.
    assert precision.cells[PRIOR, "PMIL+F+S"].tolist() == ["n/a", "50.0", "100.0", "75.0"]
    assert "$blue^$" in precision.notes[0]
    assert msero.frame[PRIOR, "PMIL+F+S"]["mean, probabilities"] == 0
    scores, model = comparison.frame["mAP@0.2", ""], f"{PRIOR}: PMIL+F+S"
    assert scores[f"{model}, with the whole frame"] == 0
    assert 0 < scores[f"{model}, with a random tube"] < scores[model] == 75
    # One draw in 27 holds only the video that is missed, and many lack it.
    assert comparison.frame.loc[model, "mAP@0.2"].tolist() == [75, 0, 100]


def test_without_boxes_only_accuracy_is_reported(trained):
    *_, comparison = all_tables(study_of(trained, slice(0)), 0)
    assert comparison.cells.loc[f"{PRIOR}: PMIL+F"].tolist()[:6] == ["n/a"] * 6
    assert comparison.frame["accuracy", ""][f"{PRIOR}: PMIL+F"] > 66
    assert "No test video with boxes" in comparison.notes[0]


def test_the_filter_drops_large_tubes_but_never_all(trained):
    model = TubeModel.load(trained.folder / "pmil-f.st")
    features = np.ones((2, len(model.learner.centre_)))
    for shares, kept in (([0.1, 0.9], [True, False]), ([1, 0.9], [False, True])):
        cues = dict.fromkeys(["motion", "activation"], np.zeros(2))
        scores = model.scores({"features": features, "share": np.array(shares), **cues})
        assert np.isfinite(scores[0]).tolist() == kept


def test_the_prior_favours_the_tube_that_moves(trained):
    frames = np.random.default_rng(0).integers(0, 255, (1, 64, 96, 3), np.uint8).repeat(5, axis=0)
    for number, frame in enumerate(frames):
        frame[16:48, 8:40] = np.roll(frame[16:48, 8:40], number, axis=0)
    write_video(trained.folder / "moving.mp4", frames, 10, crf=10)
    model = TubeModel.load(trained.folder / "pmil.st")
    backbone, tubes = load_backbone(model.features.backbone), tubes_of([BYSTANDER, WHOLE, ACTOR], 5)
    with Video(trained.folder / "moving.mp4") as video:
        bag = describe_video(backbone, video, tubes, model.features)
    assert model.log_prior(bag).argsort().tolist() == [0, 1, 2]
    assert TubeModel.load(trained.folder / "no-prior.st").log_prior(bag).tolist() == [0, -np.inf, 0]


def test_locate_names_the_action_and_boxes_the_actor(trained, monkeypatch):
    tubes = tubes_of([BYSTANDER, ACTOR], 3)
    tubes.boxes[1, 0] = np.nan
    monkeypatch.setattr(locate, "propose", lambda *_: tubes)
    video, model = trained.paths["red test.mp4"], trained.folder / "pmil-f-s.st"
    found = locate.locate_tube(video, model)
    assert found.drop(columns="score").to_numpy().tolist() == [
        [0.1, *ACTOR, "red"],
        [0.2, *ACTOR, "red"],
    ]
    asked = locate.locate_tube(video, model, " Green")
    assert (asked.action[0], asked.score[0] < found.score[0]) == ("green", True)
    with pytest.raises(UserError, match="does not know 'golf'"):
        locate.locate_tube(video, model, "golf")


@pytest.mark.parametrize("name", [n for n, v in TUBE_VARIANTS.items() if "no prior" in v.title])
def test_no_prior_reads_neither_cues_nor_the_order_of_the_tubes(trained, name):
    model = TubeModel.load(trained.folder / f"{name}.st")
    features = np.random.default_rng(0).normal(size=(4, len(model.learner.centre_)))
    forwards, backwards = (
        model.scores({"features": each, "share": np.full(4, 0.1), "coverage": each[:, 0]})
        for each in (features, features[::-1])
    )
    np.testing.assert_allclose(forwards, backwards[:, ::-1], atol=1e-4)


@pytest.mark.parametrize("name", ["masked-f-s", "no-detector"])
def test_a_masked_model_locates_as_the_study_predicted(trained, monkeypatch, name):
    monkeypatch.setattr(locate, "propose", lambda *_: tubes_of([BYSTANDER, ACTOR, WHOLE], 3))
    found = locate.locate_tube(trained.paths["red test.mp4"], trained.folder / f"{name}.st")
    predicted = Predictions.load(trained.folder / f"{name}.h5").detections()
    own = predicted.query("video == 'red test.mp4' and action == 'red'")
    assert found.action.tolist() == ["red"] * 3
    assert found.score[0] == pytest.approx(own.score.item(), abs=1e-4)
    assert iou(found[CORNERS].to_numpy(), np.array(ACTOR)).min() > 0.3


def test_an_action_that_no_tube_looks_like_is_still_put_on_the_foreground(trained, monkeypatch):
    monkeypatch.setattr(locate, "propose", lambda *_: tubes_of([BYSTANDER, ACTOR], 3))
    video, model = trained.paths["red test.mp4"], trained.folder / "masked-f-s.st"
    found = locate.locate_tube(video, model, "green")
    assert found[CORNERS].to_numpy().tolist() == [ACTOR] * 3
    assert found.score[0] < 0.5


def test_a_model_of_the_first_release_opens_and_scores_as_it_did(tmp_path):
    about = {
        "actions": ["dive", "run"],
        "hyper": {"decay": 0.01, "keep": 40},
        "held_out_accuracy": None,
        "features": {"method": "person", "crops": True},
        "proposals": {"person": {"size_px": 192, "detections": 10}},
        "largest_share": None,
        "prior": {"motion": 6, "activation": 0, "order": 2},
        "format_version": 1,
    }
    arrays = {"weights": np.eye(2, 3), "centre": np.ones(2)}
    save_model(tmp_path / "old.st", "tubes", arrays, about)
    model = TubeModel.load(tmp_path / "old.st")
    bag = {"features": np.array([[3, 1], [1, 5]]), "share": np.ones(2), "motion": np.zeros(2)}
    np.testing.assert_allclose(model.scores(bag), np.eye(2) + np.log([0.8, 0.2]), atol=1e-6)
    assert not model.features.scene


def test_one_action_or_a_huge_grid_is_refused():
    with pytest.raises(UserError, match="at least two actions"):
        train_model([], {"a": "run"}, TUBE_VARIANTS["pmil"], TubeFeatures(), {}, Training(), 0)
    with pytest.raises(UserError, match="past the limit"):
        grid_points(Grid(margin=list(range(1, 300))), splits=False)
