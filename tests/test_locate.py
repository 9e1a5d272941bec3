import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from typer.testing import CliRunner

from whodunk.apps.cli import app
from whodunk.core.boxes import CORNERS, iou
from whodunk.demo.render import render_game
from whodunk.demo.settings import DemoSettings
from whodunk.demo.sheets import write_demo
from whodunk.errors import UserError
from whodunk.grounding.inputs import Inputs
from whodunk.grounding.locator import Located, Locator
from whodunk.grounding.model import GroundingModel
from whodunk.grounding.settings import GroundingSettings
from whodunk.io.sheets import read_sheets
from whodunk.io.video.read import Video
from whodunk.io.video.write import find_ffmpeg, write_video
from whodunk.locate import locate
from whodunk.project.config import load_config
from whodunk.vision.cues import CUES
from whodunk.vision.int8 import Int8Dinov2

DEMO = DemoSettings(
    train_games=1, train_shots=2, test_games=0, test_shots=0, tube_videos=0, fps=10, timed=True
)
RELEASED = Path(__file__).parent / "stored/v1/shooter.safetensors"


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


@pytest.mark.parametrize("model", [None, RELEASED], ids=["shipped", "released"])
def test_the_shooter_is_boxed(game, model):
    shot = game.events.iloc[0]
    found = locate(game.videos.path[0], at=shot.time_s, action=shot.action, model=model)
    truth = pd.merge_asof(found[["time_s"]], game.boxes, on="time_s", direction="nearest")
    assert (iou(found[CORNERS].to_numpy(), truth[CORNERS].to_numpy()) > 0.5).sum() >= 6


def test_a_model_without_a_backbone_locates_by_its_cues(game, tmp_path):
    released, settings = GroundingModel.load(RELEASED), GroundingSettings()
    made_with = {name: released.made_with[name] for name in ("clips", "detect")}
    inputs = Inputs(0, 0, ["off_centre"], settings)
    model, offsets = GroundingModel(inputs, [0], ["dunk"], made_with, settings), []
    for weight in (-9, 9):
        model.start_from_cues({"off_centre": weight})
        model.save(tmp_path / "m.safetensors")
        config = load_config({"detect": {"rate_hz": 3}})
        found = locate(game.videos.path[0], 1, model=tmp_path / "m.safetensors", config=config)
        assert set(found.action) == {"dunk"} and found.confidence.isna().all()
        offsets.append(abs((found.x1 + found.x2).mean() / 2 - DEMO.height * 8 / 9))
    assert offsets[0] < offsets[1]


def test_settings_override_those_of_the_model(game):
    config = load_config({"clips": {"frames": 2}, "detect": {"candidates": 1, "rate_hz": 3}})
    found = locate(game.videos.path[0], at=game.events.time_s[0], config=config)
    assert found.score.tolist() == [1, 1]


def test_a_model_whose_cue_is_gone_is_refused():
    with pytest.raises(UserError, match="needs the cue tall"):
        Locator(RELEASED, {name: cue for name, cue in CUES.items() if name != "tall"})


def refilmed(game, path, video_filter):
    options = ["-vf", video_filter, "-fps_mode", "vfr", "-preset", "ultrafast", "-g", "20"]
    command = [find_ffmpeg(), "-loglevel", "error", "-i", game.videos.path[0], *options, path]
    subprocess.run(command, check=True, timeout=120)
    return path


def test_an_uncertain_class_is_not_printed_as_fact(game, tmp_path, caplog):
    summary = json.loads(Path(game.videos.plays[0]).read_text())
    doubted, certain = game.events.itertuples()
    (play,) = (play for play in summary["plays"] if play["id"] == doubted.play_id)
    play["team"] = {"id": "77"}
    (plays := tmp_path / "plays.json").write_text(json.dumps(summary))
    found = locate(game.videos.path[0], plays=plays).drop_duplicates("play_id")
    assert found[["action", "doubt"]].to_numpy().tolist() == [
        ["", "by neither team of this game"],
        [certain.action, ""],
    ]
    assert doubted.action != certain.action
    with pytest.raises(UserError, match=f"No {doubted.action}"):
        locate(game.videos.path[0], plays=plays, action=doubted.action)
    assert f"Play {doubted.play_id} is left out" in caplog.text


def test_a_logged_shot_is_one_second_of_play_at_double_speed(game, tmp_path):
    fast = refilmed(game, tmp_path / "fast.mp4", "setpts=PTS/2,fps=20")
    found = locate(fast, plays=game.videos.plays[0])
    spans_s = found.groupby("play_id").time_s.agg(np.ptp)
    assert spans_s.tolist() == pytest.approx([4 / 9] * 2, abs=0.06)


def test_a_hole_loses_only_its_own_event(game, tmp_path, caplog):
    video = refilmed(game, tmp_path / "hole.mkv", r"select=not(between(t\,2\,7))")
    assert set(locate(video, at=[1, 4.5, 8]).event_s) == {1, 8}
    assert "no picture at 4.5 s" in caplog.text
    with pytest.raises(UserError, match=r"no picture at 4\.5 s"):
        locate(video, at=4.5)


def test_black_frames_are_given_as_the_reason(tmp_path, caplog):
    write_video(tmp_path / "black.mp4", np.zeros((20, 90, 160, 3), np.uint8), 10)
    printed = CliRunner().invoke(app, ["locate", str(tmp_path / "black.mp4"), "--at=1.6"]).stdout
    assert printed == "time_s,x1,y1,x2,y2,action,score,event_s,play_id,player,doubt,confidence\n"
    assert "No player was found in 9 of the 9 frames at 1.6 s" in caplog.text


def test_no_shot_is_invented_in_a_video_without_one(tmp_path, caplog):
    write_video(video := tmp_path / "black.mp4", np.zeros((20, 90, 160, 3), np.uint8), 10)
    assert locate(video).empty and locate(video, near=1).empty
    assert "No shot was found in" in caplog.text and "within 3 s of 1 s" in caplog.text
    printed = CliRunner().invoke(app, ["shots", str(video)]).stdout
    assert (
        printed
        == "video,time_s,action,made,confidence,team,number,x1,y1,x2,y2,player,box_confidence\n"
    )


def test_shots_are_found_without_a_log(game):
    printed = CliRunner().invoke(app, ["shots", game.videos.path[0]]).stdout
    found = pd.read_csv(io.StringIO(printed))
    assert found.time_s.tolist() == pytest.approx(game.events.time_s.tolist(), abs=0.3)
    truth = pd.merge_asof(found[["time_s"]], game.boxes, on="time_s", direction="nearest")
    assert (iou(found[CORNERS].to_numpy(), truth[CORNERS].to_numpy()) > 0.5).all()


def test_a_rough_time_gives_the_release(game):
    release_s = game.events.time_s[0]
    found = locate(game.videos.path[0], near=release_s - 2)
    assert found.event_s.unique() == pytest.approx([release_s], abs=0.3)


def test_an_interrupt_keeps_the_rows_found_so_far(game, monkeypatch):
    def interrupted(self, clip, seen, event_s, *_):
        if event_s == 3:
            raise KeyboardInterrupt
        return Located(pd.DataFrame({"time_s": clip.times_s, "confidence": 1}), None)

    monkeypatch.setattr(Locator, "watch", lambda *_: None)
    monkeypatch.setattr(Locator, "__call__", interrupted)
    run = CliRunner().invoke(app, ["locate", game.videos.path[0], "--at=1", "--at=2", "--at=3"])
    assert run.exit_code == 130
    assert pd.read_csv(io.StringIO(run.stdout)).event_s.tolist() == [1] * 9 + [2] * 9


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
    """One easy play, so this is no measure of accuracy."""
    truth = pd.read_csv(real_data / "plays/boxes.csv").query("video == 'videos/sas-okc-1.mp4'")
    found = locate(real_data / "plays/videos/sas-okc-1.mp4", at=5.37)
    assert (iou(found[CORNERS].to_numpy(), truth[CORNERS].to_numpy()) > 0.5).sum() >= 8


@pytest.mark.parametrize("int8", [True, False])
def test_a_model_keeps_its_precision_and_takes_features_of_the_other(tmp_path, int8):
    model = GroundingModel.load(RELEASED)
    model.made_with["features"]["int8"] = int8
    model.save(tmp_path / "m.safetensors")
    locator = Locator(tmp_path / "m.safetensors", CUES)
    quantised = isinstance(locator.scorer.encoder.backbone.network, Int8Dinov2)
    assert quantised == (int8 and not torch.cuda.is_available())
    model.made_with["features"]["int8"] = not int8
    locator.scorer.model.require(model.made_with, "features.h5")
