"""Training the backbone together with the heads, as the paper does."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torchvision.io import decode_jpeg

from whodunk import store
from whodunk.features.backbones import load_backbone
from whodunk.features.encoder import Encoder
from whodunk.features.settings import FeatureSettings
from whodunk.features.stored import StoredClips
from whodunk.files import atomic
from whodunk.grounding.fit import Outcome, fit
from whodunk.grounding.inputs import Inputs
from whodunk.grounding.train import Task
from whodunk.hardware import device


class Live(nn.Module):
    """The paper's two networks, one for crops and one for whole frames, run on the pictures."""

    def __init__(
        self, clips: StoredClips, frame_files: Sequence[str | Path], inputs: Inputs, start: Encoder
    ) -> None:
        super().__init__()
        self.clips, self.frame_files, self.inputs = clips, frame_files, inputs
        self.crop_network, self.frame_network = copy.deepcopy(start), copy.deepcopy(start)
        arrays = clips.boxes, clips.mask, clips.array("cues")
        self.boxes, self.mask, self.cues = (torch.from_numpy(a).to(device()) for a in arrays)

    def forward(self, batch: Tensor) -> tuple[Tensor, Tensor]:
        crops, thumbnails = [], []
        for clip in batch.ravel().tolist():
            images = self._pictures(clip)
            crops.append(self.crop_network.crops(images, self.boxes[clip], self.mask[clip]))
            thumbnails.append(self.frame_network.thumbnails(images))
        appearance = self.crop_network.describe(torch.cat(crops), self.mask[batch])
        scenes = self.frame_network.describe_frames(torch.cat(thumbnails))
        scenes = scenes.unflatten(0, appearance.shape[:3])
        return self.inputs(appearance, scenes, self.cues[batch], self.mask[batch])

    def train(self, mode: bool = True) -> "Live":
        """Batch statistics stay those of pretraining: a batch of three clips is a poor sample."""
        super().train(mode)
        for module in self.modules():
            if isinstance(module, nn.BatchNorm2d):
                module.eval()
        return self

    def _pictures(self, clip: int) -> Tensor:
        file, row = self.clips.place(clip)
        with store.read(self.frame_files[file], "frames") as frames:
            encoded = [torch.from_numpy(data) for data in frames["jpeg"][row]]
        return torch.stack(decode_jpeg(encoded, device=device())).float()


def finetune(
    task: Task,
    clips: StoredClips,
    inputs: Inputs,
    frame_files: Sequence[str | Path],
    checkpoints: Path,
    model_path: str | Path,
) -> Outcome:
    """A run at a time. Only the last run's networks are kept: all would fill 20 GB."""
    features = FeatureSettings(**clips.settings["features"])
    pretrained = Encoder(load_backbone(features.backbone), features)
    outcomes = []
    for number, run in enumerate(task.runs):
        finished, resume = checkpoints / f"{number}.npz", checkpoints / f"{number}.pt"
        if not finished.exists():
            source = Live(clips, frame_files, inputs, pretrained)
            model, outcome = fit(replace(task, runs=[run]), clips, inputs, source, resume)
            outcome.curves[:, 0] = number
            if run is task.runs[-1]:
                model.networks = {k: v for k, v in source.state_dict().items() if "_network." in k}
                model.save(model_path)
                outcomes.append(outcome)
                break
            with atomic(finished) as draft:
                np.savez(draft, **vars(outcome))
            resume.unlink(missing_ok=True)
        with np.load(finished) as saved:
            outcomes.append(Outcome(**saved))
    return Outcome(
        *(np.concatenate([vars(o)[name] for o in outcomes]) for name in vars(outcomes[0]))
    )
