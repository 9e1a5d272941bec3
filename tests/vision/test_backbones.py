import pytest
import torch
from miniature import save_tiny_backbone

from whodunk.errors import UserError
from whodunk.grounding.features.encoder import Encoder
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.io.weights import locate_weights
from whodunk.vision.backbones import load_backbone

IMAGES = torch.randint(256, (1, 3, 224, 224), generator=torch.Generator().manual_seed(0))


@torch.inference_mode()
def test_vgg16_gives_the_fc7_that_timm_gives():
    import timm

    ours = load_backbone("timm/vgg16.tv_in1k").cpu()
    theirs = timm.create_model(f"local-dir:{locate_weights('timm/vgg16.tv_in1k')}", pretrained=True)
    maps = theirs.eval().forward_features(ours.normalise(IMAGES))
    expected = theirs.forward_head(maps, pre_logits=True)
    torch.testing.assert_close(ours(IMAGES), expected, atol=1e-3, rtol=1e-3)


@torch.inference_mode()
def test_dinov2_bands_see_their_own_part_of_the_box():
    encoder = Encoder(load_backbone("facebook/dinov2-small").cpu(), FeatureSettings(context=0))
    images = torch.full((2, 3, 200, 300), 128.0)
    images[1, :, 150:190, 100:160] = IMAGES[0, :, :40, :60]
    boxes, mask = (
        torch.tensor([[[100.0, 30, 160, 190], [0, 0, 0, 0]]] * 2),
        torch.tensor([[True, False]] * 2),
    )
    vectors = encoder.describe(encoder.crops(images, boxes, mask), mask)
    change = (vectors[0, 0] - vectors[1, 0]).view(384, 4).norm(dim=0)
    assert change.argmax() == 3
    assert not vectors[:, 1].any()


@pytest.mark.parametrize("damage", ["config.json", "model.safetensors"])
@pytest.mark.parametrize("content", [None, b"{broken"])
def test_a_damaged_folder_is_named(tmp_path, damage, content):
    folder = save_tiny_backbone(tmp_path / "my-cnn")
    (folder / damage).write_bytes(content) if content else (folder / damage).unlink()
    with pytest.raises(UserError, match="my-cnn"):
        load_backbone(str(folder))
