"""The action scores and the temporal attention of many runs at once.

Every weight has a leading axis of runs, and no operation mixes them. Inputs have a leading axis
of groups instead: neighbouring runs that see the same batch share one matrix product.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from whodunk.grounding.settings import GroundingSettings

ATTENTION_WIDTH = 32
OWN_WEIGHT_PRIOR = 10.0  # beside a shared score, an action's own weights are held this much tighter


class Heads(nn.Module):
    start: Tensor  # the actor's score before any training

    def __init__(
        self,
        seeds: Sequence[int],
        dim: int,
        scene_dim: int,
        actions: int,
        slots: int,
        settings: GroundingSettings,
    ) -> None:
        super().__init__()
        runs, classes, self.shares = len(seeds), actions + 1, settings.shared
        generators = [torch.Generator().manual_seed(seed) for seed in seeds]

        def layer(outputs: int, inputs: int, scale: float = 1.0) -> nn.Parameter:
            drawn = [torch.randn(outputs, inputs, generator=g) for g in generators]
            return nn.Parameter(torch.stack(drawn) * scale / math.sqrt(max(inputs, 1)))

        self.register_buffer("start", torch.zeros(dim))
        self.own = layer(classes, dim, 0.01)
        self.shared = nn.Parameter(torch.zeros(runs, 1, dim))
        odds = torch.tensor([0.0] * actions + [math.log(slots * actions)])  # one actor a frame
        self.bias = nn.Parameter(odds.repeat(runs, 1))
        self.from_scene = layer(ATTENTION_WIDTH, scene_dim)
        self.from_scores = layer(ATTENTION_WIDTH, slots * classes, 0.3)
        self.hidden = layer(ATTENTION_WIDTH, ATTENTION_WIDTH)
        self.hidden_biases = nn.Parameter(torch.zeros(2, runs, 1, 1, ATTENTION_WIDTH))
        self.to_weight = layer(1, ATTENTION_WIDTH, 0)  # attention starts even

    def forward(self, candidates: Tensor) -> Tensor:
        """[G, B, T, K, dim] gives logits [runs, B, T, K, classes]."""
        actor = self.start + self.shared if self.shares else self.start
        weights = torch.cat([self.own[:, :-1] + actor, self.own[:, -1:]], 1)
        return _apply(weights, candidates) + self.bias[:, None, None, None]

    def actor_weights(self) -> Tensor:
        """[runs, dim]: the weights of the log-odds, averaged over the actions."""
        actor = self.start + self.shared[:, 0] if self.shares else self.start
        return (actor + self.own[:, :-1].mean(1) - self.own[:, -1]).detach()

    def attention(self, logits: Tensor, scenes: Tensor, mask: Tensor) -> Tensor:
        """The perceptron of eq. 5, on the frame's feature (eq. 6) and its scores (eq. 7)."""
        responses = (logits * mask[..., None]).flatten(-2)
        joined = _apply(self.from_scene, scenes) + _apply(self.from_scores, responses)
        hidden = _apply(self.hidden, (joined + self.hidden_biases[0]).relu())
        return _apply(self.to_weight, (hidden + self.hidden_biases[1]).relu())[..., 0]

    def distance_from_start(self) -> Tensor:
        """Each run's squared distance, as a Gaussian prior measures it."""
        own = self.own.square().sum((1, 2)) * (OWN_WEIGHT_PRIOR if self.shares else 1)
        return own + self.shared.square().sum((1, 2))


def _apply(weights: Tensor, inputs: Tensor) -> Tensor:
    """[runs, out, in] on [G, ..., in] gives [runs, ..., out].

    The few outputs come first in memory, where sums over them are quickest.
    """
    runs, outputs, dim = weights.shape
    products = weights.reshape(len(inputs), runs // len(inputs) * outputs, dim) @ inputs.flatten(
        1, -2
    ).transpose(1, 2)
    return products.view(runs, outputs, *inputs.shape[1:-1]).movedim(1, -1)
