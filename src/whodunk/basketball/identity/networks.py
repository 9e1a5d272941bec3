"""Two small networks on a torso: one finds its number and reads it, and one rates its kit."""

import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, softplus

from whodunk.basketball.identity.numbers import NUMBERS, PRIOR
from whodunk.basketball.identity.torsos import HEIGHT, WIDTH
from whodunk.vision.layers import convolution

STRIDE = 4
# A number's logit is the sum of those of its digits, so that rare numbers learn from common ones.
# The parts are: a lone digit, a left one, a right one, and a digit in any place.
PARTS = torch.zeros(40, len(NUMBERS))
for _column, _number in enumerate(NUMBERS):
    for _place, _digit in enumerate(_number, len(_number) - 1):
        PARTS[[10 * _place + int(_digit), 30 + int(_digit)], _column] = 1
LOG_PRIOR = torch.tensor(PRIOR).log().float()


class NumberNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            convolution(3, 32, size=5, stride=2), convolution(32, 32), convolution(32, 64, stride=2)
        )
        self.coarse = nn.ModuleList(convolution(64, 64) for _ in range(2))
        self.wide = convolution(64, 160, size=1)
        self.where = nn.Conv2d(160, 1, 1)
        self.usual_place = nn.Parameter(torch.full((HEIGHT * WIDTH // STRIDE**2,), -4.0))
        self.digits = nn.Sequential(nn.Linear(160, 192), nn.ReLU(), nn.Linear(192, len(PARTS)))

    def forward(self, torsos: Tensor) -> tuple[Tensor, Tensor]:
        """From [B, HEIGHT, WIDTH, 3], the log-probability of each number and each cell's logit.

        Where no cell shows a number, the probabilities fall back on the prior.
        """
        x = torsos.float()
        x = (x - x.mean((1, 2), keepdim=True)) / 48
        x = self.fine(x.permute(0, 3, 1, 2))
        for layer in self.coarse:
            x = x + layer(x)
        x = self.wide(x)
        cells = self.where(x).flatten(1).float() + self.usual_place
        pooled = (cells.softmax(1)[:, None] @ x.flatten(2).transpose(1, 2))[:, 0]
        prior, legible = LOG_PRIOR.to(x.device), cells.logsumexp(1, keepdim=True)
        read = ((self.digits(pooled) @ PARTS.to(x.device)).float() + prior).log_softmax(1)
        return prior + softplus(legible + read - prior) - softplus(legible), cells


class KitNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(convolution(3, 16), convolution(16, 32, stride=2), convolution(32, 32, stride=2)),
            *(convolution(32, 32), nn.Flatten(), nn.Linear(32 * HEIGHT * WIDTH // 64, 1)),
        )

    def forward(self, torsos: Tensor) -> Tensor:
        """The tone [B] of each kit, which is higher for the lighter of two in one game."""
        x = avg_pool2d(torsos.permute(0, 3, 1, 2).float(), 2)
        return self.layers((x - 128) / 64)[:, 0].float()
