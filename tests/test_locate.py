import io
import subprocess
import sys

import pandas as pd
import pytest
import torch

from whodunk.boxes import CORNERS, iou
from whodunk.demo.render import render_game
from whodunk.demo.settings import DemoSettings
from whodunk.demo.sheets import write_demo
from whodunk.errors import UserError
from whodunk.features.int8 import Int8Dinov2
from whodunk.grounding.locator import Locator
from whodunk.grounding.model import GroundingModel
from whodunk.locate import DEFAULT_MODEL, locate
from whodunk.sheets import read_sheets
from whodunk.video.read import Video

DEMO = DemoSettings(
    train_games=1, train_shots=2, test_games=0, test_shots=0, tube_videos=0, fps=10, timed=True
)


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    write_demo(folder, DEMO)
    sheets = read_sheets(folder)
    render_game(sheets.videos.path[0], 0, DEMO)
    return sheets


def test_the_command_names_and_draws_each_logged_shooter(game, tmp_path):
    video, plays = game.videos.path[0], game.videos.plays[0]
    command = [sys.executable, "-m", "whodunk", "locate", video, "--plays", plays]
    command += ["--draw", tmp_path / "shots.mp4"]
    run = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    found = pd.read_csv(io.StringIO(run.stdout), dtype={"play_id": str})
    assert list(found.columns[:7]) == ["time_s", *CORNERS, "action", "score"]
    shots = found.drop_duplicates("play_id")
    assert (
        shots[["play_id", "action"]].to_numpy().tolist()
        == game.events[["play_id", "action"]].to_numpy().tolist()
    )
    assert shots.player.notna().all()
    with Video(tmp_path / "shots.mp4") as drawn:
        assert 4 < drawn.duration_s < 6.1
    again = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert again.returncode == 1
    assert "must name a new file" in again.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"at": 9999}, "9999 s is outside"),
        ({"at": 1, "action": "header"}, "does not know 'header'. It knows: free-throw"),
        ({"at": 1, "plays": "1"}, "not both"),
        ({"model": __file__}, "is not a whodunk model"),
    ],
)
def test_a_wrong_request_is_explained(game, options, message):
    with pytest.raises(UserError, match=message):
        locate(game.videos.path[0], **options)


def test_the_shipped_model_still_fits_its_detector_and_features(real_data):
    """On a play that it was trained on, so this is no measure of accuracy."""
    truth = pd.read_csv(real_data / "plays/boxes.csv").query("video == 'videos/sas-okc-1.mp4'")
    found = locate(real_data / "plays/videos/sas-okc-1.mp4", at=5.37)
    assert (iou(found[CORNERS].to_numpy(), truth[CORNERS].to_numpy()) > 0.5).sum() >= 8


@pytest.mark.parametrize("int8", [True, False])
def test_a_model_keeps_its_precision_and_takes_features_of_the_other(tmp_path, int8):
    model = GroundingModel.load(DEFAULT_MODEL)
    model.made_with["features"]["int8"] = int8
    model.save(tmp_path / "m.safetensors")
    locator = Locator(tmp_path / "m.safetensors")
    quantised = isinstance(locator.encoder.backbone.network, Int8Dinov2)
    assert quantised == (int8 and not torch.cuda.is_available())
    model.made_with["features"]["int8"] = not int8
    locator.model.require(model.made_with, "features.h5")
