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
from whodunk.grounding.detect import detect_clips
from whodunk.grounding.framefile import ClipFrames, write_clips
from whodunk.io import store
from whodunk.io.images import read_picture
from whodunk.io.video.write import write_video
from whodunk.vision.detection.detector import Detections, Detector
from whodunk.vision.detection.kinds import BASKET, PLAYER, REFEREE
from whodunk.vision.detection.load import load_detector
from whodunk.vision.detection.rcnn import FasterRcnn
from whodunk.vision.detection.settings import DetectSettings
from whodunk.vision.layers import Planar
from whodunk.vision.observations import MAX_PEOPLE, Observations
from whodunk.vision.runtime import in_torch


class RightHalf(torch.nn.Module):
    """Finds a player who overhangs the right half, and a referee and a rim in the left."""

    def forward(self, images):
        count, _, h, w = images.shape
        boxes = torch.tensor([[w / 2, 0, 2 * w, h], [0, 0, w / 2, h], [0, 0, w / 2, h]])
        parts = boxes, torch.tensor([0.5, 0.9, 0.75]), torch.tensor([PLAYER, REFEREE, BASKET])
        return [part.expand(count, *part.shape) for part in parts]


def test_boxes_are_in_each_pictures_own_pixels():
    shapes = [(240, 320), (720, 1280), (720, 1280), (301, 101), (4, 4000)]
    found = Detector(in_torch(Planar(RightHalf())), 96)(
        [np.zeros((*shape, 3), np.uint8) for shape in shapes]
    )
    for (height, width), one in zip(shapes, found, strict=True):
        np.testing.assert_allclose(one.boxes, [[width / 2, 0, width, height]], rtol=1e-5)
        np.testing.assert_allclose(one.rims, [[0, 0, width / 2, height, 0.75]], rtol=1e-5)


class Doubles(torch.nn.Module):
    def forward(self, images):
        boxes = torch.tensor([[[0.0, 0, 20, 60], [1, 0, 21, 60], [8, 0, 28, 60]]])
        return boxes, torch.tensor([[0.6, 0.9, 0.7]]), torch.full((1, 3), PLAYER)


def test_a_double_is_suppressed_but_not_a_player_in_a_tangle():
    (found,) = Detector(in_torch(Planar(Doubles())), 64)([np.zeros((64, 64, 3), np.uint8)])
    assert found.boxes[:, 0].tolist() == [1, 8]


def test_the_best_are_few_and_not_faint():
    found = Detections(np.zeros((3, 4)), np.array([0.9, 0.5, 0.03]))
    assert [len(found.best(count).boxes) for count in (1, 3)] == [1, 2]


@pytest.mark.parametrize("clips", [0, 2])
def test_a_game_gets_a_file_with_its_settings(tmp_path, tiny_detr, clips):
    images, times_s = [np.zeros((48, 64, 3), np.uint8)] * 40, np.array([0.1, 0.3, 0.5])
    write_video(tmp_path / "v.mp4", images, 10)
    table = pd.DataFrame({"video": ["v"] * clips, "speed": np.ones(clips)})
    frames = [ClipFrames(times_s + 2 * row, images[:3]) for row in range(clips)]
    write_clips(tmp_path / "frames.h5", table, frames, {"clips": {"frames": 3}})
    settings = DetectSettings(model=str(tiny_detr), candidates=7, height=64, rate_hz=5, ball=False)
    detect_clips(tmp_path / "frames.h5", {"v": tmp_path / "v.mp4"}, settings, tmp_path / "found.h5")
    with store.read(tmp_path / "found.h5", "detections") as file:
        assert (len(file), store.settings_of(file)["detect"]["candidates"]) == (clips, 7)
        for row, clip in enumerate(frames):
            seen = store.read_record(file[str(row)], Observations)
            assert seen.times_s[0] < clip.times_s[0] and clip.times_s[-1] < seen.times_s[-1]
            np.testing.assert_allclose(np.diff(seen.times_s), 0.2)
            assert (seen.boxes.shape[1:], seen.size.tolist()) == ((MAX_PEOPLE, 4), [64, 48])
            assert seen.scores[:, 0].all() and not seen.scores[:, 5:].any()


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
