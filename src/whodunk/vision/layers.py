"""Building blocks of the small convolutional networks."""

import itertools

from torch import nn
from torch.nn.utils import fuse_conv_bn_eval


def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Module:
    layer = nn.Conv2d(inputs, outputs, size, stride, padding=size // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def fold_norms(network: nn.Module) -> None:
    """Merge each batch norm into its convolution. That saves a fifth, and ends all training."""
    for parent in list(network.eval().modules()):
        for (name, layer), (after, norm) in itertools.pairwise(list(parent.named_children())):
            if isinstance(layer, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                setattr(parent, name, fuse_conv_bn_eval(layer, norm))
                setattr(parent, after, getattr(norm, "act", nn.Identity()))  # timm's hold one
