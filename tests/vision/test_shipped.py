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
from whodunk.vision.ball.network import BallNetwork
from whodunk.vision.detection.files import read_detector
from whodunk.vision.detection.kinds import PLAYER, REFEREE
from whodunk.vision.detection.load import GRAPH_FILE, SHIPPED_FILE, load_detector
from whodunk.vision.detection.settings import DetectSettings
from whodunk.vision.detection.training.labels import read_labels
from whodunk.vision.layers import Planar
from whodunk.vision.runtime import in_openvino
from whodunk.vision.track_table import track_video
from whodunk.vision.weightfile import load_network


@pytest.fixture(scope="module")
def find():
    detector = load_detector(DetectSettings())
    return lambda image: detector([image])[0].best(DetectSettings().candidates)


def test_the_weights_are_under_5_mb():
    assert SHIPPED_FILE.stat().st_size < 5_000_000
    assert finder.SHIPPED_FILE.stat().st_size < 1_000_000


@pytest.mark.parametrize("shape", [(96, 160), (130, 75)])
def test_the_exported_graphs_compute_what_the_modules_do(shape):
    """If not, run `make generate`."""
    noise = np.random.default_rng(0).integers(0, 256, (1, 12, 20, 9), np.uint8)
    stacks = noise.repeat(11, 1).repeat(8, 2)[:, : shape[0], : shape[1]].copy()
    ball = load_network(finder.SHIPPED_FILE, "ball finder", BallNetwork())
    with torch.inference_mode():
        heatmap = ball(torch.from_numpy(stacks))
        boxes, scores, kinds = Planar(read_detector(SHIPPED_FILE))(torch.tensor(stacks[..., :3]))
    (found,) = in_openvino(finder.GRAPH_FILE, finder.SHIPPED_FILE, "ball finder")(stacks)
    assert np.abs(found - heatmap.numpy()).mean() < 0.05 * heatmap.std()
    found = in_openvino(GRAPH_FILE, SHIPPED_FILE, "detector")(stacks[..., :3].copy())
    assert np.median(np.abs(found[0] - boxes.numpy())) < 0.5
    assert np.corrcoef(np.log(found[1][0]), scores[0].log())[0, 1] > 0.99
    np.testing.assert_array_equal(found[2], kinds)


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
