"""Where training gets its inputs. Each maps clip numbers [G, B] to candidates and scenes."""

import numpy as np
import torch
from torch import Tensor, nn

from whodunk.core.hardware import device
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.inputs import Inputs
from whodunk.grounding.settings import GroundingSettings

DATASETS = ("appearance", "scene", "cues", "mask")
FITTING_CLIPS = 128


def fit_inputs(clips: StoredClips, settings: GroundingSettings) -> Inputs:
    """On an even sample of the training clips."""
    rows = np.flatnonzero(clips.training)
    chosen = np.isin(np.arange(len(clips.training)), rows[:: -(-len(rows) // FITTING_CLIPS)])
    parts, start = [], 0
    for chunk in clips.chunks(*DATASETS):
        parts.append([values[chosen[start : start + len(values)]] for values in chunk])
        start += len(chunk[0])
    sample = [torch.from_numpy(np.concatenate(arrays)) for arrays in zip(*parts, strict=True)]
    inputs = Inputs(sample[0].shape[-1], sample[1].shape[-1], sample[2].shape[-1], settings)
    inputs.fit(*sample)
    return inputs.to(device())


class Frozen(nn.Module):
    """The stored features, reduced once and held in memory."""

    def __init__(self, clips: StoredClips, inputs: Inputs) -> None:
        super().__init__()
        shape = clips.mask.shape
        self.candidates = torch.empty(*shape, inputs.dim, device=device())
        self.scenes = torch.empty(*shape[:2], inputs.scene.dim, device=device())
        start = 0
        for chunk in clips.chunks(*DATASETS):
            rows = slice(start, start := start + len(chunk[0]))
            stored = (torch.from_numpy(values).to(device()) for values in chunk)
            self.candidates[rows], self.scenes[rows] = inputs(*stored)

    def forward(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        candidates = self.candidates.index_select(0, batch.ravel()).unflatten(0, batch.shape)
        return candidates, self.scenes[batch]
