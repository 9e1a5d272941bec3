"""Turning stored features into small, standardised inputs. Fitted without labels."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from whodunk.grounding.settings import GroundingSettings

# The total variance of an embedding, where each cue has 1. More trusts appearance on less data.
VARIANCE = 4.0


class Reduction(nn.Module):
    """Centres vectors, keeps their principal components, and scales them to a total variance."""

    mean: Tensor
    basis: Tensor
    scale: Tensor

    def __init__(self, dim: int, components: int) -> None:
        super().__init__()
        self.reduces = 0 < components < dim
        self.dim = components if self.reduces else dim
        self.register_buffer("mean", torch.zeros(dim))
        self.register_buffer("basis", torch.zeros(dim, components if self.reduces else 0))
        self.register_buffer("scale", torch.ones(()))

    def fit(self, sample: Tensor) -> None:
        self.mean.copy_(sample.mean(0))
        if self.reduces:
            with torch.random.fork_rng([]):
                torch.manual_seed(0)
                rank = min(self.dim + 16, *sample.shape)
                axes = torch.svd_lowrank(sample - self.mean, rank, niter=4)[2][:, : self.dim]
            self.basis[:, : axes.shape[1]] = axes
        self.scale *= (VARIANCE / self(sample).square().sum(-1).mean().clamp(min=1e-6)).sqrt()

    def forward(self, vectors: Tensor) -> Tensor:
        centred = (vectors - self.mean) * self.scale
        return centred @ self.basis if self.reduces else centred


class Inputs(nn.Module):
    cue_mean: Tensor
    cue_spread: Tensor

    def __init__(
        self, appearance: int, scene: int, cues: Sequence[str], settings: GroundingSettings
    ) -> None:
        super().__init__()
        self.dims, self.cue_names = [appearance, scene, len(cues)], list(cues)
        self.relative, self.cues = settings.relative, len(cues) if settings.cues else 0
        self.appearance = Reduction(appearance, settings.components)
        self.scene = Reduction(scene, -(-settings.components // 4))
        self.register_buffer("cue_mean", torch.zeros(len(cues)))
        self.register_buffer("cue_spread", torch.ones(len(cues)))
        self.dim = self.cues + self.appearance.dim

    def fit(self, appearance: Tensor, scene: Tensor, cues: Tensor, mask: Tensor) -> None:
        self.appearance.fit(self._among_others(appearance, mask)[mask])
        self.scene.fit(scene.float().flatten(0, -2))
        self.cue_mean.copy_(cues[mask].mean(0))
        spread = cues[mask].std(0, correction=0)
        self.cue_spread.copy_(spread.where(spread > 1e-3, 1))

    def forward(
        self, appearance: Tensor, scene: Tensor, cues: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The candidates [..., K, dim], with their cues first and padding zero, and the scenes."""
        standard = ((cues - self.cue_mean) / self.cue_spread).clamp(-4, 4)[..., : self.cues]
        looks = self.appearance(self._among_others(appearance, mask))
        return torch.cat([standard, looks], -1).where(mask[..., None], 0), self.scene(scene.float())

    def _among_others(self, appearance: Tensor, mask: Tensor) -> Tensor:
        """Taking off the frame's mean removes the arena, the lighting and the broadcaster."""
        present = appearance.float().where(mask[..., None], 0)
        if not self.relative:
            return present
        return present - present.sum(-2, keepdim=True) / mask.sum(-1).clamp(min=1)[..., None, None]
