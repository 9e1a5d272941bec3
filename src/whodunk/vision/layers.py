"""Building blocks of the small convolutional networks."""

from typing import Any

import torch
from torch import Tensor, nn

Found = tuple[Tensor, Tensor, Tensor]  # boxes [B, N, 4], scores [B, N], and kinds [B, N]


class Planar(nn.Module):
    """Lets a network that takes [B, 3, H, W] as floats take [B, H, W, 3] as bytes."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, images: Tensor) -> Any:
        return self.network(images.permute(0, 3, 1, 2).float())


def standardise(images: Tensor) -> Tensor:
    """RGB in 0-255 as networks that began on ImageNet expect it."""
    mean, spread = (
        images.new_tensor(rgb).view(3, 1, 1)
        for rgb in ([123.675, 116.28, 103.53], [58.395, 57.12, 57.375])
    )
    return ((images - mean) / spread).contiguous(memory_format=torch.channels_last)


def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, size, stride, padding=size // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))
