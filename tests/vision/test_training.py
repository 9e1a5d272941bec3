import json

import numpy as np
import pandas as pd
import pytest
import timm
import torch
from PIL import Image
from safetensors.torch import save_file

from whodunk.core.boxes import iou
from whodunk.errors import UserError
from whodunk.io.modelfile import save_model
from whodunk.io.table import Table
from whodunk.vision.detection.detector import Detections
from whodunk.vision.detection.kinds import BALL, BASKET, KINDS, PLAYER, REFEREE
from whodunk.vision.detection.load import load_detector
from whodunk.vision.detection.settings import DetectSettings, TrainingSettings
from whodunk.vision.detection.training.augment import Source, reframe
from whodunk.vision.detection.training.copy_paste import paste_players
from whodunk.vision.detection.training.example import Example, rows_of
from whodunk.vision.detection.training.labels import Labelled
from whodunk.vision.detection.training.loss import dense_loss
from whodunk.vision.detection.training.pseudo_labels import People, complete
from whodunk.vision.detection.training.score import score, with_best_detectors
from whodunk.vision.detection.training.train_rcnn import train_rcnn

BOX = [400, 200, 460, 340]


def white_box():
    image = np.zeros((540, 960, 3), np.uint8)
    image[BOX[1] : BOX[3], BOX[0] : BOX[2]] = 255
    return Example(image, np.array([[*BOX, PLAYER, 1]], float))


def extent(mask):
    rows, columns = np.nonzero(mask)
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1])


@pytest.mark.parametrize("seed", range(12))
def test_a_box_moves_with_its_pixels(seed):
    view = reframe(white_box(), Source([]), (640, 384), np.random.default_rng(seed))
    (box,) = np.vstack([view.objects, view.ignored])[:, :4]
    assert iou(box, extent(view.image[..., 0] > 128)) > 0.75


def test_a_pasted_player_gets_a_box_and_the_scene_stays_as_it_was():
    example, red = white_box(), np.tile(np.uint8([200, 0, 0, 255]), (40, 16, 1))
    pasted = paste_players(example, [red], np.random.default_rng(0))
    added = pasted.objects[1:]
    around = np.r_[added[:, :2].min(0), added[:, 2:4].max(0)]
    assert iou(around, extent(pasted.image[..., 0] > pasted.image[..., 1])) > 0.85
    assert (example.image == white_box().image).all()


def test_an_unlabelled_player_is_added_and_the_crowd_is_not():
    boxes = np.array([[100 * i, 100, 100 * i + 50, 220] for i in range(9)], float)
    looks = np.array([[1.0]] * 5 + [[-1.0]] * 4)  # five players, of whom four are labelled
    example = Example(np.zeros((540, 960, 3)), rows_of(boxes[:4], PLAYER))
    (done,) = complete([example], [People(boxes, np.full(9, 0.9), looks)])
    np.testing.assert_allclose(done.boxes(PLAYER), boxes[:5])
    assert set(done.ignored[:, 4]) == {BALL, BASKET}


def loss_of(score_inside, score_outside, shift=0, doubt=(-1,) * 6):
    """Of two cells, of which the first lies in the one player."""
    places, box = torch.tensor([[20.0, 20], [80, 20]]), torch.tensor([0.0, 0, 40, 40])
    places = torch.cat([places, torch.full((8, 2), 500.0)])
    logits = torch.full((1, len(KINDS), len(places)), -30.0)
    logits[0, PLAYER, :2] = torch.tensor([score_inside, score_outside]).logit(1e-7)
    boxes = (box + torch.tensor([0, 0, shift, 0])).expand(*logits.shape, 4)
    objects, ignored = (
        torch.tensor([[[*box, PLAYER, 1], [-1] * 6]]),
        torch.tensor([[doubt]]).float(),
    )
    return dense_loss(boxes, logits, places, objects, ignored).item()


def test_the_loss_matches_values_worked_out_on_paper():
    assert loss_of(1.0, 0.0) == pytest.approx(0, abs=1e-5)
    assert loss_of(1.0, 0.5) == pytest.approx(0.25 * np.log(2))
    assert loss_of(0.5, 0.0, shift=40) == pytest.approx(2.5 * 0.5 * 0.5)  # IoU and score 0.5


def test_a_doubted_region_is_no_negative_of_its_kind():
    assert loss_of(1.0, 0.5, doubt=(60, 0, 100, 40, PLAYER, 1)) == pytest.approx(0, abs=1e-5)
    assert loss_of(1.0, 0.5, doubt=(60, 0, 100, 40, BALL, 1)) > 0.1


def test_scores_match_values_worked_out_on_paper():
    boxes = np.array([[100 * i, 0, 100 * i + 50, 100] for i in range(4)], float)
    truth = Labelled(None, boxes, np.array([PLAYER, REFEREE, PLAYER, BASKET]))
    found = Detections(boxes[:3], np.array([0.9, 0.8, 0.7]), np.array([[300, 40, 320, 60, 0.5]]))
    expected = {
        "AP": (51 + 50 * 2 / 3) / 101,  # COCO averages over 101 levels of recall
        "recall": 1,
        "recall of 2": 0.5,
        "referees in 2": 1,
        "basket": 1,
    }
    assert score([found], [truth], 2) == pytest.approx(expected)


def test_a_detector_that_finds_nothing_scores_0():
    truth = Labelled(None, np.array([BOX], float), np.array([PLAYER]))
    scores = score([Detections(np.zeros((0, 4)), np.zeros(0))], [truth], 2)
    assert (scores["AP"], scores["recall"], np.isnan(scores["basket"])) == (0, 0, True)


def test_a_trained_rcnn_lowers_its_loss_and_loads_as_a_detector(tmp_path, monkeypatch):
    monkeypatch.setattr("whodunk.vision.detection.training.train_rcnn.VIEW", (96, 96))
    (tmp_path / "config.json").write_text(json.dumps({"architecture": "test_resnet"}))
    save_file(timm.create_model("test_resnet").state_dict(), tmp_path / "model.safetensors")
    image = white_box().image
    Image.fromarray(image).save(tmp_path / "a.bmp")
    pictures = [Labelled(tmp_path / "a.bmp", np.array([BOX]), np.array([PLAYER]))]
    settings = TrainingSettings(backbone=str(tmp_path), steps=8, batch=1)
    losses = train_rcnn(pictures, tmp_path / "own.safetensors", settings, seed=0, workers=0)
    assert np.mean(losses[-3:]) < 0.7 * losses[0]
    detector = load_detector(DetectSettings(model=str(tmp_path / "own.safetensors"), height=64))
    assert detector([image])[0].boxes.shape[1] == 4


@pytest.mark.parametrize(
    ("kind", "backbone", "message"),
    [
        ("detector", None, "do not fit"),
        ("detector", "hf-hub:some/name", "not a timm network"),
        ("grounding", None, "not detector"),
    ],
)
def test_a_wrong_model_file_is_refused(tmp_path, kind, backbone, message):
    save_model(tmp_path / "m.safetensors", kind, {"w": np.zeros(1)}, {"rcnn_backbone": backbone})
    with pytest.raises(UserError, match=message):
        load_detector(DetectSettings(model=str(tmp_path / "m.safetensors")))


def test_the_best_detector_has_the_most_players_and_the_fewest_referees():
    frame = pd.DataFrame({"AP": [0.9, 0.8], "referees in 12": [0.3, 0.2], "basket": [1.0, 1.0]})
    assert with_best_detectors(Table(frame, "")).best == [[0, 0], [1, 1]]
