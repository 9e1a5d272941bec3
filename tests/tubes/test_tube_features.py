import numpy as np
import pytest
import torch

from whodunk.tubes.feature_settings import TubeFeatures
from whodunk.tubes.features import describe_tubes
from whodunk.tubes.prior import outline_fit
from whodunk.tubes.tube import Tubes
from whodunk.vision.backbones import Backbone

LEFT, RIGHT, ABSENT = [8, 8, 56, 56], [104, 40, 152, 88], [np.nan] * 4


class Colours(Backbone):
    """Its feature is the mean colour, which shows where and when it looked."""

    dim, stride, images_seen = 3, 4, 0

    def feature_map(self, images):
        self.images_seen += len(images)
        return torch.nn.functional.avg_pool2d(images.float(), self.stride)


def picture(frame):
    """Red on the left. On the right, green in the first four frames and then blue."""
    image = np.zeros((96, 160, 3), np.uint8)
    image[:, :80, 0] = image[:, 80:, 1 if frame < 4 else 2] = 200
    return image


@pytest.mark.parametrize("crops", [True, False])
@pytest.mark.parametrize("frames", [2, None])
def test_a_feature_is_the_unit_mean_over_a_tubes_own_boxes(crops, frames):
    tubes = Tubes([[LEFT] * 8, [RIGHT] * 8, [ABSENT] * 4 + [RIGHT] * 4, [RIGHT] + [ABSENT] * 7])
    settings = TubeFeatures(crops=crops, frames=frames, size=64)
    expected = [[1, 0, 0], [0, 0.5**0.5, 0.5**0.5], [0, 0, 1], [0, 1, 0]]
    features = describe_tubes(Colours(), picture, tubes, settings).features
    np.testing.assert_allclose(features, expected, atol=0.01)


def test_the_shared_way_runs_once_a_sampled_frame_however_many_tubes():
    backbone, tubes = Colours(), Tubes([[LEFT] * 8] * 600 + [[RIGHT] * 8])
    features = describe_tubes(backbone, picture, tubes, TubeFeatures(frames=3, size=64)).features
    assert backbone.images_seen == 3
    assert features[:, 0].round().tolist() == [1] * 600 + [0]


@pytest.mark.parametrize("crops", [True, False])
@pytest.mark.parametrize("box", [[-20, -20, 30, 30], [10, 10, 10, 10]])
def test_boxes_over_the_edge_or_without_area(crops, box):
    settings = TubeFeatures(crops=crops, size=64, context=0.1)
    features = describe_tubes(Colours(), picture, Tubes([[box]]), settings).features
    np.testing.assert_allclose(features, [[1, 0, 0]], atol=0.01)


def test_the_scene_follows_each_tubes_own_feature():
    settings = TubeFeatures(crops=True, frames=1, size=64, scene=True)
    features = describe_tubes(Colours(), picture, Tubes([[LEFT], [RIGHT]]), settings).features
    scene = [0.5**0.5, 0.5**0.5, 0]
    np.testing.assert_allclose(features, [[1, 0, 0, *scene], [0, 1, 0, *scene]], atol=0.02)


def test_outline_fit_is_the_correlation_with_the_boxs_mask():
    maps = np.random.default_rng(0).random((1, 80, 100))
    maps[0, 20:40, 10:50] += 1
    mask = np.zeros((80, 100))
    mask[20:60, 10:50] = 1
    boxes = np.array([[[0.1, 0.25, 0.5, 0.75]], [[0, 0, 1, 1]], [ABSENT]])
    expected = [np.corrcoef(maps.ravel(), mask.ravel())[0, 1], 0, 0]
    np.testing.assert_allclose(outline_fit(maps, boxes), expected, atol=1e-4)
    assert outline_fit(np.ones((1, 4, 5)), boxes).tolist() == [0, 0, 0]
