import numpy as np
import pytest
import torch

from whodunk.errors import UserError
from whodunk.io.video.read import Video
from whodunk.io.video.write import write_video
from whodunk.tubes.feature_settings import MaskedFeatures
from whodunk.tubes.foreground.blobs import foreground_tubes
from whodunk.tubes.foreground.embed import embed_frames
from whodunk.tubes.foreground.masked import masked_bag
from whodunk.tubes.foreground.model import Foreground
from whodunk.tubes.foreground.shards import fit_foreground
from whodunk.tubes.motion import local_motion
from whodunk.tubes.tube import Tubes
from whodunk.vision.backbones import Backbone

RED, GREEN, BLUE = np.eye(3)
SETTINGS = MaskedFeatures(size=64)


class Colours(Backbone):
    dim, stride = 3, 4

    def feature_map(self, images):
        return torch.nn.functional.avg_pool2d(images.float(), self.stride) / 255


def embedded(path):
    with Video(path) as video:
        return embed_frames(Colours(), video, SETTINGS)


def still(scenery, *actors):
    """Two frames of 10 x 20 cells, each 10 pixels wide, with red boxes given in cells."""
    maps = np.tile(scenery, (2, 10, 20, 1))
    for left, top, right, bottom in actors:
        maps[:, top:bottom, left:right] = RED
    motion, shape = np.zeros((2, 10, 20)), np.array([2, 200, 100])
    return {"maps": maps, "motion": motion, "scene": BLUE, "frames": [0, 1], "shape": shape}


@pytest.fixture(scope="module")
def foreground(scene):
    return Foreground.fit([embedded(scene.path)])


def test_what_moved_under_a_panning_camera_is_the_first_tube(foreground, scene):
    assert foreground_tubes(foreground, embedded(scene.path)).iou(scene.truth)[0] > 0.7


def test_actors_are_then_found_standing_still_and_the_larger_comes_first(foreground):
    tubes = foreground_tubes(foreground, still(GREEN, (1, 1, 3, 4), (10, 2, 15, 9)))
    np.testing.assert_allclose(tubes.boxes[:, 0], [[100, 20, 150, 90], [10, 10, 30, 40]], atol=5)


def test_only_a_snug_tube_has_a_full_feature_whatever_the_scenery(foreground):
    snug, half, wide, away = [40, 20, 80, 80], [40, 20, 80, 50], [0, 20, 160, 80], [90, 0, 200, 99]
    tubes = Tubes([[snug] * 2, [half] * 2, [snug, [np.nan] * 4], [wide] * 2, [away] * 2])
    grass, water = (masked_bag(foreground, still(s, (4, 2, 8, 8)), tubes) for s in (GREEN, BLUE))
    lengths = np.linalg.norm(grass["features"], axis=1)
    np.testing.assert_allclose(lengths, [1, 0.5**0.5, 0.5**0.5, 0.5, 0], atol=0.01)
    np.testing.assert_allclose(grass["features"], water["features"], atol=0.01)


def test_the_ground_under_a_travelling_camera_is_not_local_motion():
    flow = np.zeros((1, 108, 192, 2), np.float32)
    flow[:, 80:, :, 0] = np.arange(28)[:, None] / 4
    flow[:, 24:60, 80:100, 0] = 3
    motion = local_motion(flow)[0]
    assert motion[7:14, 21:24].min() > 0.9
    assert motion[20:26].max() < 0.2


@pytest.mark.parametrize("shape", [(1, 48, 64), (5, 2, 600), (5, 600, 2), (400, 16, 16)])
def test_a_blank_video_of_any_shape_is_foreground_throughout(shape, tmp_path, caplog):
    count, height, width = shape
    write_video(tmp_path / "blank.mp4", np.zeros((*shape, 3), np.uint8), 25)
    video = embedded(tmp_path / "blank.mp4")
    assert len(video["frames"]) == {1: 1, 5: 5, 400: 25}[count]
    foreground = Foreground.fit([video])
    assert "Nothing moves" in caplog.text
    tubes = foreground_tubes(foreground, video)
    assert tubes.boxes.tolist() == [[[0, 0, width, height]] * count]
    assert np.isfinite(masked_bag(foreground, video, tubes[:0])["features"]).all()


def test_too_many_frames_are_refused(scene, monkeypatch):
    monkeypatch.setattr("whodunk.tubes.sample.MAX_FRAMES", 20)
    with pytest.raises(UserError, match=r"pan\.mp4 has 21 frames"):
        embedded(scene.path)


def test_no_training_video_is_refused():
    with pytest.raises(UserError, match="no training video"):
        fit_foreground([], [])
