"""Training the backbone together with the heads, as the paper does."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from whodunk.core.hardware import device
from whodunk.errors import UserError
from whodunk.grounding.features.encoder import Encoder, as_images
from whodunk.grounding.features.settings import NOTHING_TO_FINETUNE, FeatureSettings
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.fit import Outcome, fit
from whodunk.grounding.framefile import read_clips
from whodunk.grounding.inputs import Inputs
from whodunk.grounding.model import GroundingModel
from whodunk.grounding.train import Task
from whodunk.io.files import atomic
from whodunk.vision.backbones import load_backbone


class Live(nn.Module):
    """The paper's two networks, one for crops and one for whole frames, run on the pictures."""

    def __init__(
        self, clips: StoredClips, frame_files: Sequence[str | Path], inputs: Inputs, start: Encoder
    ) -> None:
        super().__init__()
        self.clips, self.frame_files, self.inputs = clips, frame_files, inputs
        self.encoder = start.separate()
        columns = [clips.cues.index(name) for name in inputs.cue_names]
        arrays = clips.boxes, clips.mask, clips.array("cues")[..., columns]
        self.boxes, self.mask, self.cues = (torch.from_numpy(a).to(device()) for a in arrays)

    def forward(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        crops, thumbnails = [], []
        for clip in batch.ravel().tolist():
            file, row = self.clips.place(clip)
            images = as_images(next(read_clips(self.frame_files[file], [row])).images)
            crops.append(self.encoder.crops(images, self.boxes[clip], self.mask[clip]))
            thumbnails.append(self.encoder.thumbnails(images))
        appearance = self.encoder.describe(torch.cat(crops), self.mask[batch])
        scenes = self.encoder.describe_frames(torch.cat(thumbnails))
        scenes = scenes.unflatten(0, appearance.shape[:3])
        return self.inputs(appearance, scenes, self.cues[batch], self.mask[batch])

    def train(self, mode: bool = True) -> "Live":
        """Batch statistics stay those of pretraining: a batch of three clips is a poor sample."""
        super().train(mode)
        for module in self.modules():
            if isinstance(module, nn.BatchNorm2d):
                module.eval()
        return self


def finetune(
    task: Task,
    clips: StoredClips,
    inputs: Inputs,
    frame_files: Sequence[str | Path],
    checkpoints: Path,
) -> tuple[GroundingModel, Outcome]:
    """A run at a time. Only the last run's networks are kept: all would fill 20 GB."""
    features = FeatureSettings(**clips.settings.get("features", {"backbone": None}))
    if not features.backbone:
        raise UserError(NOTHING_TO_FINETUNE)
    pretrained = Encoder(load_backbone(features.backbone), features)
    outcomes = []
    for number, run in enumerate(task.runs):
        finished, resume = checkpoints / f"{number}.npz", checkpoints / f"{number}.pt"
        last = number == len(task.runs) - 1
        if last or not finished.exists():
            source = Live(clips, frame_files, inputs, pretrained)
            model, outcome = fit(replace(task, runs=[run]), clips, inputs, source, resume)
            outcome.curves[:, 0] = number
            with atomic(finished) as draft:
                np.savez(draft, **vars(outcome))
            if last:
                model.networks = source.encoder.state_dict()
            resume.unlink(missing_ok=True)
        with np.load(finished) as saved:
            outcomes.append(dict(saved))
    joined = {name: np.concatenate([each[name] for each in outcomes]) for name in outcomes[0]}
    return model, Outcome(**joined)
