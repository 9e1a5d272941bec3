import io
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from whodunk.apps.cli import app
from whodunk.errors import UserError
from whodunk.io.video.write import write_video
from whodunk.project.config import load_config
from whodunk.tubes.propose import propose, propose_each
from whodunk.tubes.sample import MAX_FRAMES
from whodunk.tubes.settings import METHODS, TubeSettings

SMALL = TubeSettings(**{method: {"size_px": 128} for method in METHODS})


class RedDetector:
    """Stands in for DETR: whatever is red is a person."""

    height = 60

    def __call__(self, images):
        return [self.detect(image) for image in images]

    def detect(self, image):
        y, x = np.nonzero(image[..., 0] > 140)
        boxes = [[x.min(), y.min(), x.max() + 1, y.max() + 1]] if len(x) else []
        return SimpleNamespace(boxes=np.reshape(boxes, (-1, 4)), scores=np.ones(len(boxes)))


@pytest.fixture(autouse=True)
def detectors_loaded(monkeypatch):
    loaded = []
    module = SimpleNamespace(load_detector=lambda given: loaded.append(given) or RedDetector())
    monkeypatch.setitem(sys.modules, "whodunk.vision.detection.load", module)
    return loaded


@pytest.fixture
def video(tmp_path):
    def write(images):
        write_video(tmp_path / "video.mp4", images, 25, crf=10)
        return tmp_path / "video.mp4"

    return write


def assert_sound(tubes, images):
    count, height, width, _ = np.shape(images)
    boxes = tubes.boxes[tubes.present]
    assert tubes.frame_count == count
    assert tubes.present.any(axis=1).all()
    assert (boxes >= 0).all() and (boxes[:, 2:] <= (width, height)).all()
    assert (boxes[:, 2:] > boxes[:, :2]).all()


@pytest.mark.parametrize("method", METHODS)
def test_each_method_finds_the_actor_and_repeats_itself(method, scene):
    tubes, again = propose_each([scene.path] * 2, method, SMALL)
    assert_sound(tubes, scene.images)
    assert tubes.iou(scene.truth).max() > 0.6
    np.testing.assert_array_equal(tubes.boxes, again.boxes)


@pytest.mark.parametrize("method", METHODS)
def test_max_tubes_keeps_the_first(method, scene):
    few = propose(scene.path, method, TubeSettings(**{method: {"size_px": 128, "max_tubes": 1}}))
    np.testing.assert_array_equal(few.boxes, propose(scene.path, method, SMALL)[0].boxes)


@pytest.mark.parametrize("count", [1, 2, 12])
@pytest.mark.parametrize("method", METHODS)
def test_a_single_frame_or_a_still_video_gives_tubes(method, count, scene, video):
    images = [scene.images[0]] * count
    tubes = propose(video(images), method, SMALL)
    assert_sound(tubes, images)
    assert len(tubes) > 0


@pytest.mark.parametrize("method, expected", [("hvc", 1), ("atm", 1), ("adt", 0), ("person", 0)])
def test_a_blank_video_is_one_region_with_nothing_in_it(method, expected, video, caplog):
    images = np.zeros((6, 48, 64, 3), np.uint8)
    tubes = propose(video(images), method, SMALL)
    assert_sound(tubes, images)
    assert len(tubes) == expected
    assert ("no tubes" in caplog.text) == (expected == 0)


@pytest.mark.parametrize("height, width", [(2, 2), (2, 600), (600, 2), (90, 40)])
@pytest.mark.parametrize("method", METHODS)
def test_any_shape_of_frame(method, height, width, video):
    images = np.random.default_rng(0).integers(0, 256, (4, height, width, 3), dtype=np.uint8)
    assert_sound(propose(video(images), method, SMALL), images)


@pytest.mark.parametrize("method", ["hvc", "atm", "person"])
def test_a_tube_starts_and_ends_inside_the_video(method, video):
    images = np.zeros((40, 60, 80, 3), np.uint8)
    images[12:28, 20:50, 30:50] = 255, 0, 0
    spans = [np.flatnonzero(row) for row in propose(video(images), method, SMALL).present]
    assert any(abs(span[0] - 12) <= 6 and abs(span[-1] - 27) <= 6 for span in spans)


def test_a_person_who_turns_from_tall_to_wide_keeps_one_tube(video):
    images = np.zeros((19, 60, 80, 3), np.uint8)
    images[::4, 10:50, 34:46, 0] = images[2::4, 24:36, 20:60, 0] = 255
    tubes = propose(video(images), "person", TubeSettings(person={"margin": 0}))
    assert tubes.present.tolist() == [[True] * 19]


def test_a_long_video_gets_wider_steps(scene, caplog):
    tubes = propose(scene.path, "person", TubeSettings(person={"max_frames": 4}))
    assert "4 of its 21 frames" in caplog.text
    assert tubes.iou(scene.truth).max() > 0.8


def test_the_detector_is_loaded_once_and_not_for_a_bad_video(scene, tmp_path, detectors_loaded):
    (tmp_path / "empty.mp4").touch()
    with pytest.raises(UserError, match=r"empty\.mp4 is not a readable video"):
        propose(tmp_path / "empty.mp4", "person", SMALL)
    assert not detectors_loaded
    list(propose_each([scene.path] * 2, "person", SMALL))
    assert len(detectors_loaded) == 1


def test_too_many_frames_are_refused(video):
    path = video(np.zeros((MAX_FRAMES + 1, 2, 2, 3), np.uint8))
    with pytest.raises(UserError, match=r"9,001 frames.*Cut it"):
        propose(path, "atm", SMALL)


@pytest.mark.parametrize(
    "given, message",
    [({"max_tubes": 5001}, "5000"), ({"size_px": 512, "max_frames": 129}, "65,536")],
)
def test_settings_past_the_limits_are_refused(given, message):
    with pytest.raises(UserError, match=rf"tubes\.adt.*{message}"):
        load_config({"tubes": {"adt": given}})


def test_the_command_prints_a_row_a_box(scene):
    result = CliRunner().invoke(app, ["propose", str(scene.path), "--max-tubes", "1"])
    table = pd.read_csv(io.StringIO(result.stdout))
    assert list(table) == ["tube", "frame", "x1", "y1", "x2", "y2"]
    assert table.frame.tolist() == list(range(21))
    np.testing.assert_allclose(table.iloc[:, 2:], scene.truth.boxes[0], atol=7)
