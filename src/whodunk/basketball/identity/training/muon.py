"""Muon (Jordan et al., 2024) for convolutions too, which torch's own refuses."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

MOMENTUM = 0.9
STEP_SIZE = 0.2  # the root mean square of an update, near that of AdamW, whose rates then suit


class Muon(torch.optim.Optimizer):
    def __init__(self, groups: Iterable[dict[str, Any]], rate: float) -> None:
        super().__init__(groups, {"lr": rate})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weights in group["params"]:
                mean = self.state[weights].setdefault("mean", torch.zeros_like(weights))
                update = weights.grad.lerp(mean.lerp_(weights.grad, 1 - MOMENTUM), MOMENTUM)
                if weights.ndim > 1:
                    update = _orthogonal(update.flatten(1)).view(weights.shape)
                update *= STEP_SIZE / (update.square().mean().sqrt() + 1e-12)
                weights -= group["lr"] * (update + group["weight_decay"] * weights)


def _orthogonal(matrix: Tensor) -> Tensor:
    """The same singular vectors, with all values near 1, by Newton-Schulz iteration."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T.contiguous()
    x = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return x
