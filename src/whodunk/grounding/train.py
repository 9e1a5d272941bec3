"""Burn-in on the supervised clips, then training on all, for a batch of runs."""

import itertools
import logging
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from whodunk.errors import UserError
from whodunk.grounding import losses
from whodunk.grounding.heads import Heads
from whodunk.grounding.protocol import Run
from whodunk.grounding.settings import GroundingSettings
from whodunk.grounding.targets import UNKNOWN
from whodunk.io.files import atomic

CURVE_POINTS = 40  # a phase
CHECKPOINT_STEPS = 1000
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    """What is learnt, apart from the clips' features."""

    runs: Sequence[Run]
    actions: Tensor  # [clips]
    mask: Tensor  # [clips, T, K]
    training_clips: int
    attention: bool
    loss: Callable[..., Tensor]  # of each frame, as `losses.frame_losses` gives it
    start: Mapping[str, float] | Path  # weights of cues, or a model
    settings: GroundingSettings
    seed: int

    @property
    def steps(self) -> tuple[int, int]:
        """The steps of each phase. Epochs count all training clips, so all runs get as many."""
        settings, run = self.settings, self.runs[0]
        epoch = self.training_clips / settings.batch_clips
        most = math.ceil(settings.most_epochs * epoch) if settings.most_epochs else settings.steps
        return settings.burn_in_steps * bool(run.targets), min(settings.steps, most) * bool(
            run.pool
        )


def train(
    heads: Heads, source: nn.Module, task: Task, checkpoint: Path | None = None
) -> list[list[float]]:
    """Train `heads`, and `source` if it has weights. It maps clip numbers to their inputs.

    Gives the curves: rows of run, step, mean loss of a clip, and entropy of the attention.
    """
    model = nn.ModuleDict({"heads": heads, "source": source}).train()
    optimiser = _optimiser(heads, source, task.settings)
    done, curves = 0, []
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done, curves = saved["done"], saved["curves"]

    targets = _targets(task)
    total = sum(task.steps)
    for first, batches, weak, clips in _stretches(task):
        if first < done:
            continue
        torch.manual_seed(task.seed + first)  # so that dropout is the same after resuming
        sums = torch.zeros(2, len(task.runs), device=targets.device)
        for batch in batches:
            objective, measures = _step_loss(heads, source, task, batch, targets, weak)
            prior = task.settings.prior / clips * heads.distance_from_start()
            optimiser.zero_grad()
            (objective + prior).sum().backward()
            optimiser.step()
            sums += measures
        if not sums.isfinite().all():
            raise UserError("Training diverged. Lower grounding.rate or grounding.backbone_rate.")
        done = first + len(batches)
        log.info("Step %d of %d: loss %.3f", done, total, sums[0].mean() / len(batches))
        curves += [[run, done, *mean] for run, mean in enumerate((sums.T / len(batches)).tolist())]
        if checkpoint and (done // CHECKPOINT_STEPS > first // CHECKPOINT_STEPS or done == total):
            state = {"model": model.state_dict(), "optimiser": optimiser.state_dict()}
            with atomic(checkpoint) as draft:
                torch.save(state | {"done": done, "curves": curves}, draft)
    model.eval()
    return curves


def _step_loss(
    heads: Heads, source: nn.Module, task: Task, batch: Tensor, targets: Tensor, weak: bool
) -> tuple[Tensor, Tensor]:
    """Each run's objective on a batch [G, B], and its loss and entropy for the curves."""
    candidates, scenes = source(batch)
    logits = heads(candidates)
    clips = batch.repeat_interleave(len(targets) // len(batch), 0)
    mask, known = task.mask[clips], targets.take_along_dim(clips[..., None], 1)
    usable = mask.any(-1) if weak else mask.any(-1) & (known != UNKNOWN)
    frames = task.loss(
        logits, task.actions[clips], known, mask, task.settings.background, task.settings.track
    )
    if weak and task.attention:
        weights = losses.attention_weights(heads.attention(logits, scenes, mask), usable)
        loss, spread = losses.attended_loss(frames, weights, usable), losses.entropy(weights)
        objective = loss - task.settings.attention_spread * spread * usable.sum(-1)
    else:
        objective = loss = (frames * usable).sum(-1)
        spread = usable.sum(-1).clamp(min=1).log()
    return objective.mean(1), torch.stack([loss, spread]).detach().mean(2)


def _targets(task: Task) -> Tensor:
    targets = torch.full((len(task.runs), *task.mask.shape[:2]), UNKNOWN)
    for row, run in zip(targets, task.runs, strict=True):
        if run.targets:
            row[list(run.targets)] = torch.tensor(list(run.targets.values()))
    return targets.to(task.mask.device)


def _stretches(task: Task) -> Iterator[tuple[int, Tensor, bool, Tensor]]:
    """The steps between two points of the curve.

    Each is its first step, its batches [steps, G, B], whether weak labels count, and the number
    of clips that each run is learning from.
    """
    first = 0
    for weak, steps in zip((False, True), task.steps, strict=True):
        if not steps:
            continue
        keys = [(run.repeat, run.pool if weak else list(run.targets)) for run in task.runs]
        group = math.gcd(*(len(list(same)) for _, same in itertools.groupby(keys)))
        orders = [_order(pool, steps, task, repeat) for repeat, pool in keys[::group]]
        batches = torch.from_numpy(np.stack(orders, 1)).to(task.mask.device)
        clips = torch.tensor([len(pool) for _, pool in keys], device=task.mask.device)
        for part in batches.split(math.ceil(steps / CURVE_POINTS)):
            yield first, part, weak, clips
            first += len(part)


def _order(pool: list[int], steps: int, task: Task, repeat: int) -> np.ndarray:
    """[steps, B], from one shuffled epoch after another."""
    needed = steps * task.settings.batch_clips
    epochs = np.tile(pool, (math.ceil(needed / len(pool)), 1))
    shuffled = np.random.default_rng([task.seed, repeat]).permuted(epochs, axis=1)
    return shuffled.ravel()[:needed].reshape(steps, -1)


def _optimiser(
    heads: Heads, source: nn.Module, settings: GroundingSettings
) -> torch.optim.Optimizer:
    groups = [
        {"params": list(heads.parameters()), "lr": settings.rate},
        {"params": list(source.parameters()), "lr": settings.backbone_rate, "weight_decay": 5e-4},
    ]
    if settings.optimiser == "sgd":
        return torch.optim.SGD(groups, momentum=0.9)
    return torch.optim.Adam(groups, fused=True)
