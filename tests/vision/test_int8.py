import numpy as np
import pytest
import torch
from transformers import Dinov2Config, Dinov2Model

from whodunk.demo.render import render_frame
from whodunk.demo.script import script_game
from whodunk.demo.settings import DemoSettings
from whodunk.grounding.features.encoder import Encoder, as_images
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.io.images import read_picture
from whodunk.vision.backbones import load_backbone
from whodunk.vision.detection.training.labels import read_labels
from whodunk.vision.int8 import Int8Dinov2, _Graph

pytestmark = pytest.mark.skipif(torch.cuda.is_available(), reason="int8 is for CPUs")


@pytest.fixture(scope="module", autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


@pytest.fixture(scope="module")
def both():
    return [load_backbone("facebook/dinov2-small", int8) for int8 in (True, False)]


@pytest.fixture(scope="module")
def frame():
    return as_images([render_frame(script_game(0, DemoSettings()), 5, 360)])


@pytest.mark.parametrize("size", [(140, 70), (98, 168), (101, 225), (14, 14)])
def test_tokens_are_those_of_transformers(both, frame, size):
    assert isinstance(both[0].network, Int8Dinov2)
    image = torch.nn.functional.interpolate(frame, size, mode="area")
    ours, theirs = (backbone.feature_map(image) for backbone in both)
    assert ours.shape == theirs.shape
    assert (ours - theirs).norm() < 0.2 * theirs.norm()
    assert torch.cosine_similarity(*(backbone(image) for backbone in both)) > 0.98


def test_real_players_keep_a_cosine_of_099(both, real_data):
    picture = read_labels(real_data / "players")["val"][0]
    boxes, settings = torch.tensor(picture.boxes[None]).float(), FeatureSettings()
    mask = torch.ones(boxes.shape[:2], dtype=torch.bool)
    crops = Encoder(both[0], settings).crops(as_images([read_picture(picture.path)]), boxes, mask)
    vectors = [Encoder(backbone, settings).describe(crops, mask) for backbone in both]
    assert torch.cosine_similarity(*vectors, dim=-1).mean() > 0.99


def test_a_picture_does_not_depend_on_its_batch_or_on_bf16(both, frame):
    crops = frame[..., 100:240, :210].unfold(3, 70, 70)[0].permute(2, 0, 1, 3)
    fresh = load_backbone("facebook/dinov2-small", int8=True)
    with torch.autocast("cpu", torch.bfloat16):
        alone = fresh(crops[1:2])
    assert torch.equal(both[0](crops)[1:2], alone)


def test_a_checkpoint_in_several_files_still_loads(both, frame, tmp_path):
    both[1].network.save_pretrained(tmp_path, max_shard_size="50MB")
    crop = frame[..., :140, :70]
    torch.testing.assert_close(load_backbone(str(tmp_path), int8=True)(crop), both[1](crop))


def test_the_largest_products_do_not_saturate():
    import onnxruntime

    graph = _Graph()
    output = graph.linear("x", torch.ones(32, 64), torch.zeros(32), 0, 1)
    session = onnxruntime.InferenceSession(graph.serialise(["x"], output))
    (found,) = session.run(None, {"x": np.ones((1, 8, 64), np.float32)})
    np.testing.assert_allclose(found, 64, rtol=0.01)


@pytest.mark.parametrize(
    ("change", "quantised"),
    [({}, True), ({"use_swiglu_ffn": True}, False), ({"qkv_bias": False}, False)],
)
def test_other_sizes_from_a_folder(tmp_path, frame, change, quantised):
    torch.manual_seed(0)
    shape = {"hidden_size": 48, "num_hidden_layers": 2, "num_attention_heads": 3, "patch_size": 16}
    Dinov2Model(Dinov2Config(**shape, **change)).save_pretrained(tmp_path)
    ours, theirs = (load_backbone(str(tmp_path), int8) for int8 in (True, False))
    assert isinstance(ours.network, Int8Dinov2) == quantised
    torch.testing.assert_close(
        ours.feature_map(frame), theirs.feature_map(frame), atol=0.02, rtol=0
    )
