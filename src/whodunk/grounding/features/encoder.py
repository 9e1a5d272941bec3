"""From pictures and boxes to vectors, the same way whether the backbone is frozen or learning."""

import copy

import numpy as np
import torch
from torch import Tensor, nn
from torchvision.ops import roi_align

from whodunk.core.hardware import autocast, device
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.vision.backbones import Backbone, FullyConnected


def as_images(pictures: list[np.ndarray]) -> Tensor:
    stacked = torch.from_numpy(np.stack(pictures)).to(device())
    return stacked.permute(0, 3, 1, 2).to(torch.float32, memory_format=torch.contiguous_format)


class Encoder(nn.Module):
    """`images` are [T, 3, H, W] in 0-255, `boxes` [T, K, 4] and `mask` [T, K]."""

    def __init__(self, backbone: Backbone, settings: FeatureSettings) -> None:
        super().__init__()
        fc7 = isinstance(backbone, FullyConnected)
        self.backbone, self.context = backbone, settings.context
        self.frame_backbone = backbone
        self.bands = 0 if fc7 else settings.bands
        self.crop_px = settings.crop_px or ((224, 224) if fc7 else (140, 70))
        self.frame_px = self.crop_px if fc7 else (98, 168)
        self.dim = backbone.dim * max(self.bands, 1)

    def separate(self) -> "Encoder":
        """A copy with one network for crops and another for whole frames, to be trained apart."""
        twin = copy.deepcopy(self)
        twin.frame_backbone = copy.deepcopy(self.backbone)
        return twin

    @torch.inference_mode()
    def embed(
        self, pictures: list[np.ndarray], boxes: np.ndarray, mask: np.ndarray
    ) -> dict[str, np.ndarray]:
        """A clip's `appearance` [T, K, D] and `scene` [T, D']."""
        corners, shown = (
            torch.tensor(boxes, device=device()).float(),
            torch.tensor(mask, device=device()),
        )
        crops, thumbnails = [], []
        for t, picture in enumerate(pictures):  # one at a time: a 4K frame is 100 MB as floats
            image = as_images([picture])
            crops.append(self.crops(image, corners[t : t + 1], shown[t : t + 1]))
            thumbnails.append(self.thumbnails(image))
        return {
            "appearance": self.describe(torch.cat(crops), shown).half().cpu().numpy(),
            "scene": self.describe_frames(torch.cat(thumbnails)).half().cpu().numpy(),
        }

    def crops(self, images: Tensor, boxes: Tensor, mask: Tensor) -> Tensor:
        """One for each true entry of the mask."""
        margin = self.context * (boxes[..., 3:] - boxes[..., 1:2])
        wider = boxes + margin * boxes.new_tensor([-1, -1, 1, 1])
        regions = torch.cat([mask.nonzero()[:, :1], wider[mask]], 1)
        return roi_align(images, regions, self.crop_px, aligned=True)

    def describe(self, crops: Tensor, mask: Tensor) -> Tensor:
        """[..., K, dim], zero where the mask is false."""
        vectors = crops.new_zeros(*mask.shape, self.dim)
        if len(crops):
            on_cpu = crops.device.type == "cpu"  # where small batches stay in the cache
            vectors[mask] = torch.cat(
                [self._pool(part) for part in crops.split(16 if on_cpu else 512)]
            )
        return vectors

    def thumbnails(self, images: Tensor) -> Tensor:
        return nn.functional.interpolate(images, self.frame_px, mode="area")

    def describe_frames(self, thumbnails: Tensor) -> Tensor:
        with autocast():
            return self.frame_backbone(thumbnails).float()

    def _pool(self, crops: Tensor) -> Tensor:
        with autocast():
            if not self.bands:
                return self.backbone(crops).float()
            maps = self.backbone.feature_map(crops).float()
        return nn.functional.adaptive_avg_pool2d(maps, (self.bands, 1)).flatten(1)
