"""Dilated temporal convolutions (Lea et al., 2017) from the signals of frames to shots."""

import torch
from torch import Tensor, nn

from whodunk.basketball.classes import SHOTS

SIGNALS = 30
MEMBERS, WIDTH = 6, 24  # a hundred shots train one network poorly, so several vote
DILATIONS = 1, 2, 4, 8, 16
REACH = 2 + sum(DILATIONS)  # frames on each side
RELEASE, MADE, ACTIONS = 0, 1, slice(2, None)  # the outputs


class ShotNetwork(nn.Module):
    """The members are groups of the same convolutions, and share nothing."""

    def __init__(self) -> None:
        super().__init__()
        width = MEMBERS * WIDTH
        self.first = nn.Conv1d(MEMBERS * SIGNALS, width, 5, padding=2, groups=MEMBERS)
        self.layers = nn.ModuleList(
            nn.Conv1d(width, width, 3, padding=step, dilation=step, groups=MEMBERS)
            for step in DILATIONS
        )
        self.last = nn.Conv1d(width, MEMBERS * (2 + len(SHOTS)), 1, groups=MEMBERS)
        self.drop = nn.Dropout1d(0.15)

    def forward(self, signals: Tensor) -> Tensor:
        """[B, N, SIGNALS] gives logits [B, MEMBERS, N, outputs]."""
        x = self.first(self.drop(signals.mT.repeat(1, MEMBERS, 1))).relu()
        for layer in self.layers:
            x = x + layer(self.drop(x)).relu()
        logits = self.last(self.drop(x)).float().unflatten(1, (MEMBERS, -1)).mT
        return logits - 3 * (torch.arange(logits.shape[-1], device=x.device) == RELEASE)
