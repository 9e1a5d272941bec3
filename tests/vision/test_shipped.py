import numpy as np
import pandas as pd
import pytest
import torch

from whodunk.core.boxes import CORNERS, area, centres, clip_to, iou
from whodunk.demo.render import render_frame, true_boxes
from whodunk.demo.script import script_game
from whodunk.demo.settings import DemoSettings
from whodunk.io.images import read_picture
from whodunk.io.video.write import write_video
from whodunk.vision.ball import finder
from whodunk.vision.detection.kinds import PLAYER, REFEREE
from whodunk.vision.detection.load import SHIPPED_FILE, load_detector, read_detector
from whodunk.vision.detection.settings import DetectSettings
from whodunk.vision.detection.training.labels import read_labels
from whodunk.vision.track_table import track_video


@pytest.fixture(scope="module")
def find():
    detector = load_detector(DetectSettings())
    return lambda image: detector([image])[0].best(DetectSettings().candidates)


def test_the_weights_are_under_5_mb():
    assert SHIPPED_FILE.stat().st_size < 5_000_000
    assert finder.SHIPPED_FILE.stat().st_size < 1_000_000


@torch.inference_mode()
def test_folding_the_norms_changes_no_output():
    images = torch.rand(1, 3, 96, 160, generator=torch.Generator().manual_seed(0)) * 255
    plain, folded = (
        read_detector(SHIPPED_FILE).eval(),
        load_detector(DetectSettings()).network.cpu(),
    )
    assert not any(isinstance(module, torch.nn.BatchNorm2d) for module in folded.modules())
    torch.testing.assert_close(folded.dense(images), plain.dense(images), atol=0.01, rtol=1e-4)


def test_a_blank_picture_has_no_candidates(find):
    assert not len(find(np.zeros((90, 160, 3), np.uint8)).boxes)


def test_rendered_players_are_found(find):
    game = script_game(0, DemoSettings())
    time_s = game.shots[0].release_s
    found, truth = find(render_frame(game, time_s, 360)), true_boxes(game, time_s, 360)
    players = truth["player"][
        area(clip_to(truth["player"], 640, 360)) > 0.9 * area(truth["player"])
    ]
    assert (iou(players[:, None], found.boxes).max(1) > 0.5).mean() >= 0.8


def test_the_rendered_ball_is_found_in_flight(tmp_path):
    """The video is not at the networks' height, so the place is scaled back."""
    game = script_game(0, DemoSettings())
    times_s = game.shots[0].release_s + np.arange(8) / 15
    write_video(tmp_path / "v.mp4", [render_frame(game, t, 540) for t in times_s], 15, crf=16)
    rows = pd.concat(track_video(tmp_path / "v.mp4", DetectSettings()))
    balls = rows[rows.kind == "ball"]
    truth = [true_boxes(game, times_s[0] + t, 540)["ball"][0] for t in balls.time_s]
    errors = np.abs(centres(balls[CORNERS].to_numpy()) - centres(np.array(truth))).max(1)
    assert (errors < 9).sum() >= 6


def test_real_players_are_candidates_and_referees_are_not(find, real_data):
    held = {PLAYER: [], REFEREE: []}
    for picture in read_labels(real_data / "players")["val"][::10]:
        overlap = iou(picture.boxes[:, None], find(read_picture(picture.path)).boxes).max(1)
        for kind, hits in held.items():
            hits.extend(overlap[picture.kinds == kind] > 0.5)
    assert np.mean(held[PLAYER]) > 0.92
    assert np.mean(held[REFEREE]) < 0.25
