"""A small U-Net that marks the ball, from a frame and how it differs from its neighbours.

Heatmaps from consecutive frames follow TrackNet (Huang et al., 2019) and WASB (Tarashima et al.,
2023). Here the camera's motion is removed first, so that only what moves in the arena differs.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from whodunk.vision.layers import convolution


class BallNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            convolution(9, 16, stride=2), convolution(16, 24, stride=2), convolution(24, 24)
        )
        self.middle = nn.Sequential(convolution(24, 48, stride=2), convolution(48, 48))
        self.coarse = nn.Sequential(
            convolution(48, 64, stride=2),
            convolution(64, 64),
            convolution(64, 64),
            convolution(64, 48, size=1),
        )
        self.up = convolution(48, 24)
        last = nn.Conv2d(24, 1, 1)
        last.bias = nn.Parameter(torch.tensor([-5.0]))
        self.head = nn.Sequential(convolution(24, 24), last)

    def forward(self, stacks: Tensor) -> Tensor:
        """`motion_stack`s [B, H, W, 9] give logits [B, H / STRIDE, W / STRIDE]."""
        fine = self.fine((stacks.float() / 64).permute(0, 3, 1, 2))  # this order spares a copy
        middle = self.middle(fine)
        middle = self.up(middle + interpolate(self.coarse(middle), middle.shape[2:]))
        return self.head(fine + interpolate(middle, fine.shape[2:]))[:, 0].float()
