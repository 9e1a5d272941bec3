"""Dilated temporal convolutions (Lea et al., 2017) from the signals of frames to shots."""

import torch
from torch import Tensor, nn

from whodunk.basketball.classes import SHOTS
from whodunk.basketball.shots.flight import CLASS_SIGNS, OUTCOME_SIGNS

SIGNALS = 30
MEMBERS, WIDTH = 6, 24  # a hundred shots train one network poorly, so several vote
DILATIONS = 1, 2, 4, 8, 16
REACH = 2 + sum(DILATIONS)  # frames on each side
RELEASE, ACTIONS = 0, slice(1, None)  # the outputs


class ShotNetwork(nn.Module):
    """The members are groups of the same convolutions, and share nothing."""

    # Logistic regressions on the signs of a `Flight`, which are kept in the same file.
    classes: Tensor
    outcome: Tensor

    def __init__(self) -> None:
        super().__init__()
        width = MEMBERS * WIDTH
        self.first = nn.Conv1d(MEMBERS * SIGNALS, width, 5, padding=2, groups=MEMBERS)
        self.layers = nn.ModuleList(
            nn.Conv1d(width, width, 3, padding=step, dilation=step, groups=MEMBERS)
            for step in DILATIONS
        )
        self.last = nn.Conv1d(width, MEMBERS * (1 + len(SHOTS)), 1, groups=MEMBERS)
        self.register_buffer("classes", torch.zeros(CLASS_SIGNS, len(SHOTS)))
        self.register_buffer("outcome", torch.zeros(OUTCOME_SIGNS, 2))
        self.drop = nn.Dropout1d(0.15)

    def forward(self, signals: Tensor) -> Tensor:
        """[B, N, SIGNALS] gives logits [B, MEMBERS, N, outputs]."""
        x = self.first(self.drop(signals.mT.repeat(1, MEMBERS, 1))).relu()
        for layer in self.layers:
            x = x + layer(self.drop(x)).relu()
        logits = self.last(self.drop(x)).float().unflatten(1, (MEMBERS, -1)).mT
        return logits - 3 * (torch.arange(logits.shape[-1], device=x.device) == RELEASE)
