"""Training a batch of runs, and scoring every candidate of every clip with each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from whodunk.features.stored import StoredClips
from whodunk.grounding.inputs import Inputs
from whodunk.grounding.model import GroundingModel
from whodunk.grounding.protocol import Run
from whodunk.grounding.settings import GroundingSettings
from whodunk.grounding.train import Task, train
from whodunk.hardware import device


@dataclass(frozen=True)
class Outcome:
    gains: np.ndarray  # [runs, clips, T, K, actions]
    attention: np.ndarray  # [runs, clips, T]
    curves: np.ndarray  # rows of run, step, loss, entropy


def make_task(
    runs: Sequence[Run],
    clips: StoredClips,
    training: np.ndarray,
    attention: bool,
    settings: GroundingSettings,
    seed: int,
) -> Task:
    actions, mask = (torch.from_numpy(a).to(device()) for a in (clips.actions, clips.mask))
    return Task(runs, actions, mask, int(training.sum()), attention, settings, seed)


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
    gains = np.empty((len(seeds), *clips.mask.shape, len(clips.classes)), np.float16)
    attention = np.empty(gains.shape[:3], np.float32)
    with torch.inference_mode():
        for rows in torch.arange(len(clips.mask)).split(3 if task.settings.finetune else 64):
            batch = rows[None].to(device())
            candidates, scenes = source(batch)
            scored = model.score(candidates, scenes, task.mask[batch])
            gains[:, rows.numpy()], attention[:, rows.numpy()] = (s.cpu().numpy() for s in scored)
    return model, Outcome(gains, attention, np.array(curves).reshape(-1, 4))
