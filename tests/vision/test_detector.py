import io
import shutil

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image
from typer.testing import CliRunner

from whodunk.apps.cli import app
from whodunk.errors import UserError
from whodunk.grounding.detect import detect_game
from whodunk.grounding.framefile import ClipFrames, write_clips
from whodunk.io import store
from whodunk.io.images import read_picture
from whodunk.vision.detection.detector import Detector
from whodunk.vision.detection.kinds import BALL, PLAYER, REFEREE
from whodunk.vision.detection.load import load_detector
from whodunk.vision.detection.rcnn import FasterRcnn
from whodunk.vision.detection.settings import DetectSettings


class RightHalf(torch.nn.Module):
    """Finds a player who overhangs the right half, and a referee and a ball in the left."""

    def forward(self, images):
        count, _, h, w = images.shape
        boxes = torch.tensor([[w / 2, 0, 2 * w, h], [0, 0, w / 2, h], [0, 0, w / 2, h]])
        parts = boxes, torch.tensor([0.5, 0.9, 0.75]), torch.tensor([PLAYER, REFEREE, BALL])
        return [part.expand(count, *part.shape) for part in parts]


def test_boxes_are_in_each_pictures_own_pixels():
    shapes = [(240, 320), (720, 1280), (720, 1280), (301, 101), (4, 4000)]
    found = Detector(RightHalf(), 96)([np.zeros((*shape, 3), np.uint8) for shape in shapes])
    for (height, width), one in zip(shapes, found, strict=True):
        np.testing.assert_allclose(one.boxes, [[width / 2, 0, width, height]], rtol=1e-5)
        np.testing.assert_allclose(one.balls, [[width / 4, height / 2, 0.75]], rtol=1e-5)


@pytest.mark.parametrize("clips", [0, 2])
def test_a_game_gets_a_file_with_its_settings(tmp_path, tiny_detr, clips):
    clip = ClipFrames(np.arange(3.0), [np.zeros((48, 64, 3), np.uint8)] * 3)
    table = pd.DataFrame({"time_s": np.arange(clips)})
    write_clips(tmp_path / "frames.h5", table, [clip] * clips, {"clips": {"frames": 3}})
    settings = DetectSettings(model=str(tiny_detr), candidates=7, height=64)
    detect_game(tmp_path / "frames.h5", tmp_path / "found.h5", settings)
    with store.read(tmp_path / "found.h5", "candidates") as file:
        assert file["boxes"].shape == (clips, 3, 7, 4)
        assert file["mask"][:, :, 0].all() and not file["mask"][:, :, 5:].any()
        assert store.settings_of(file)["detect"]["candidates"] == 7


def test_the_command_prints_a_row_a_candidate(tmp_path, tiny_detr):
    path = tmp_path / "é, 1.png"
    Image.new("RGB", (80, 60)).save(path)
    options = ["--model", str(tiny_detr), "--height", "64", "--candidates", "1"]
    printed = CliRunner().invoke(app, ["detect", str(path), *options], catch_exceptions=False)
    rows = pd.read_csv(io.StringIO(printed.stdout))
    assert list(rows) == ["image", "x1", "y1", "x2", "y2", "score"]
    assert rows.image.tolist() == [str(path)]


def test_a_folder_that_is_no_detector_is_refused(tmp_path, tiny_detr):
    shutil.copy(tiny_detr / "config.json", tmp_path)
    with pytest.raises(UserError, match="not a DETR detector"):
        load_detector(DetectSettings(model=str(tmp_path)))


def test_pictures_are_read_as_displayed(tmp_path):
    turned = Image.Exif()
    turned[0x0112] = 6
    Image.new("L", (30, 20)).save(tmp_path / "turned.jpg", exif=turned)
    assert read_picture(tmp_path / "turned.jpg").shape == (30, 20, 3)
    Image.fromarray(np.full((2, 2), 0x8000, np.uint16)).save(tmp_path / "deep.png")
    assert (read_picture(tmp_path / "deep.png") == 128).all()


def test_a_file_that_is_no_picture_is_named(tmp_path):
    (tmp_path / "notes.jpg").write_text("no picture")
    with pytest.raises(UserError, match=r"notes\.jpg is not a readable picture"):
        read_picture(tmp_path / "notes.jpg")


def test_the_rcnn_resizes_nothing_and_so_shares_no_size_between_threads():
    transform = FasterRcnn("resnet18").eval().model.transform
    batch, _ = transform([torch.ones(3, 50, 90), torch.ones(3, 70, 40)])
    assert batch.image_sizes == [(50, 90), (70, 40)]
    assert batch.tensors.sum() == 3 * (50 * 90 + 70 * 40)
