"""Where training gets its inputs. Each source maps clip numbers [G, B] to candidates and scenes."""

from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from whodunk.core.hardware import device
from whodunk.errors import UserError
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.inputs import Inputs
from whodunk.grounding.settings import GroundingSettings
from whodunk.io import store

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
    cues = settings.kept_cues(clips.cues)
    sample[2] = sample[2][..., [clips.cues.index(name) for name in cues]]
    inputs = Inputs(sample[0].shape[-1], sample[1].shape[-1], cues, settings)
    if not inputs.dim:
        raise UserError("The model would see nothing. Set features.backbone or grounding.cues.")
    inputs.fit(*sample)
    return inputs.to(device())


class Frozen(nn.Module):
    """The stored features, reduced once and held in memory."""

    def __init__(self, candidates: Tensor, scenes: Tensor) -> None:
        super().__init__()
        self.candidates, self.scenes = candidates.to(device()), scenes.to(device())

    @classmethod
    def reduce(cls, clips: StoredClips, inputs: Inputs) -> Self:
        """`inputs` may be a model's, which takes only some of the cues, or no appearance."""
        if missing := set(inputs.cue_names) - set(clips.cues):
            raise UserError(
                f"The model needs the cue {min(missing)}, which {clips.paths[0]} lacks. "
                "Set `sport` to the model's, or train the model again."
            )
        columns, parts = [clips.cues.index(name) for name in inputs.cue_names], []
        for appearance, scene, cues, mask in clips.chunks(*DATASETS):
            wanted = (
                appearance[..., : inputs.dims[0]],
                scene[..., : inputs.dims[1]],
                cues[..., columns],
            )
            parts.append(inputs(*(torch.from_numpy(a).to(device()) for a in (*wanted, mask))))
        return cls(*map(torch.cat, zip(*parts, strict=True)))

    def forward(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        candidates = self.candidates.index_select(0, batch.ravel()).unflatten(0, batch.shape)
        return candidates, self.scenes[batch]


def write_inputs(clips: StoredClips, settings: GroundingSettings, path: str | Path) -> None:
    """Fit the reduction and apply it, once for all variants."""
    inputs = fit_inputs(clips, settings)
    frozen = Frozen.reduce(clips, inputs)
    with store.create(path, "inputs", {"dims": inputs.dims}) as file:
        file.update(candidates=frozen.candidates.cpu(), scenes=frozen.scenes.cpu())
        file.create_group("state").update({k: v.cpu() for k, v in inputs.state_dict().items()})


def read_inputs(
    path: str | Path, clips: StoredClips, settings: GroundingSettings
) -> tuple[Inputs, Frozen]:
    with store.read(path, "inputs") as file:
        appearance, scene, _ = store.settings_of(file)["dims"]
        inputs = Inputs(appearance, scene, settings.kept_cues(clips.cues), settings)
        inputs.load_state_dict({k: torch.tensor(v[()]) for k, v in file["state"].items()})
        reduced = (torch.from_numpy(file[name][()]) for name in ("candidates", "scenes"))
        return inputs.to(device()), Frozen(*reduced)
