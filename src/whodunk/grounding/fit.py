"""Training a batch of runs, and scoring every candidate of every clip with each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from whodunk.core.hardware import device
from whodunk.grounding import losses
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.inputs import Inputs
from whodunk.grounding.model import GroundingModel
from whodunk.grounding.protocol import Run
from whodunk.grounding.settings import GroundingSettings
from whodunk.grounding.train import Task, train
from whodunk.grounding.variants import Variant
from whodunk.sport import Sport


@dataclass(frozen=True)
class Outcome:
    log_odds: np.ndarray  # [runs, clips, T, K, actions]
    attention: np.ndarray  # [runs, clips, T]
    curves: np.ndarray  # rows of run, step, loss, entropy


def make_task(
    variant: Variant,
    runs: Sequence[Run],
    clips: StoredClips,
    sport: Sport,
    settings: GroundingSettings,
    seed: int,
) -> Task:
    settings, loss = variant.settings(settings), getattr(losses, variant.loss)
    attention = variant.attention and any(run.targets for run in runs)
    actions, mask = (torch.from_numpy(a).to(device()) for a in (clips.actions, clips.mask))
    start = sport.model if variant.pretrained and sport.model and settings.cues else sport.start
    training_clips = int(clips.training.sum())
    return Task(runs, actions, mask, training_clips, attention, loss, start, settings, seed)


def fit(
    task: Task,
    clips: StoredClips,
    inputs: Inputs,
    source: nn.Module,
    checkpoint: Path | None = None,
) -> tuple[GroundingModel, Outcome]:
    seeds = [1000 * task.seed + run.repeat for run in task.runs]
    model = GroundingModel(inputs, seeds, clips.classes, clips.settings, task.settings)
    if isinstance(task.start, Path):
        model.start_from_model(GroundingModel.load(task.start))
    else:
        model.start_from_cues(task.start)
    curves = train(model.heads, source, task, checkpoint)
    return model, Outcome(*score_clips(model, source, task.mask), np.array(curves).reshape(-1, 4))


@torch.inference_mode()
def score_clips(
    model: GroundingModel, source: nn.Module, mask: Tensor
) -> tuple[np.ndarray, np.ndarray]:
    """The log-odds and the attention of every run on every clip."""
    log_odds = np.empty((len(model.seeds), *mask.shape, len(model.classes)), np.float16)
    attention = np.empty(log_odds.shape[:3], np.float32)
    for rows in torch.arange(len(mask)).split(3 if model.settings.finetune else 64):
        batch = rows[None].to(device())
        candidates, scenes = source(batch)
        scored = model.score(candidates, scenes, mask[batch])
        log_odds[:, rows.numpy()], attention[:, rows.numpy()] = (s.cpu().numpy() for s in scored)
    return log_odds, attention
