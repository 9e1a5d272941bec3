"""Training a batch of runs, and scoring every candidate of every clip with each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from whodunk.core.hardware import device
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.inputs import Inputs
from whodunk.grounding.model import GroundingModel
from whodunk.grounding.protocol import Run
from whodunk.grounding.settings import GroundingSettings, ProtocolSettings
from whodunk.grounding.sources import Frozen, fit_inputs
from whodunk.grounding.stages import plan_study
from whodunk.grounding.targets import Truth
from whodunk.grounding.train import Task, train


@dataclass(frozen=True)
class Outcome:
    gains: np.ndarray  # [runs, clips, T, K, actions]
    attention: np.ndarray  # [runs, clips, T]
    curves: np.ndarray  # rows of run, step, loss, entropy


def make_task(
    variant: str, runs: Sequence[Run], clips: StoredClips, settings: GroundingSettings, seed: int
) -> Task:
    if variant == "no_background":
        settings = settings.model_copy(update={"background": False})
    attention = variant in ("attention", "amounts", "final") and any(run.targets for run in runs)
    actions, mask = (torch.from_numpy(a).to(device()) for a in (clips.actions, clips.mask))
    return Task(runs, actions, mask, int(clips.training.sum()), attention, settings, seed)


def fit(
    task: Task,
    clips: StoredClips,
    inputs: Inputs,
    source: nn.Module,
    checkpoint: Path | None = None,
) -> tuple[GroundingModel, Outcome]:
    seeds = [1000 * task.seed + run.repeat for run in task.runs]
    model = GroundingModel(inputs, seeds, clips.classes, clips.settings, task.settings)
    curves = train(model.heads, source, task, checkpoint)
    return model, Outcome(*score_clips(model, source, task.mask), np.array(curves).reshape(-1, 4))


def fit_on_all_boxes(
    clips: StoredClips, truth: Truth, settings: GroundingSettings, seed: int
) -> GroundingModel:
    """The final model of a study in which every game is for training."""
    clips.training = np.ones_like(clips.training)
    runs = plan_study(clips, truth, ProtocolSettings(), seed).runs["final"]
    inputs = fit_inputs(clips, settings)
    return fit(
        make_task("final", runs, clips, settings, seed), clips, inputs, Frozen(clips, inputs)
    )[0]


@torch.inference_mode()
def score_clips(
    model: GroundingModel, source: nn.Module, mask: Tensor
) -> tuple[np.ndarray, np.ndarray]:
    """The gains and the attention of every run on every clip."""
    gains = np.empty((len(model.seeds), *mask.shape, len(model.classes)), np.float16)
    attention = np.empty(gains.shape[:3], np.float32)
    for rows in torch.arange(len(mask)).split(3 if model.settings.finetune else 64):
        batch = rows[None].to(device())
        candidates, scenes = source(batch)
        scored = model.score(candidates, scenes, mask[batch])
        gains[:, rows.numpy()], attention[:, rows.numpy()] = (s.cpu().numpy() for s in scored)
    return gains, attention
