"""The training loop of the detectors and the ball finder."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from whodunk.core.hardware import autocast, device
from whodunk.errors import UserError
from whodunk.io.files import atomic

LOG_STEPS = 100  # between two lines of the log, and two checkpoints
ADAMW = partial(torch.optim.AdamW, fused=True)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Schedule:
    steps: int
    batch: int
    rate: float
    optimiser: Callable[..., torch.optim.Optimizer] = ADAMW


def fit(
    network: nn.Module,
    loss_of: Callable[..., Tensor],
    samples: Dataset,
    schedule: Schedule,
    workers: int = 0,
    checkpoint: Path | None = None,
    frozen: Sequence[nn.Module] = (),
) -> list[float]:
    """With a warm-up and a cosine decay. Gives the loss of each step.

    `samples` must give the same sample for the same number, so that a run resumes exactly.
    """
    network.to(device(), memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    for module in frozen:
        module.requires_grad_(False).eval()
    weights, on_gpu = [p for p in network.parameters() if p.requires_grad], device().type == "cuda"
    groups = [
        {"params": [p for p in weights if p.ndim > 1], "weight_decay": 0.05},
        {"params": [p for p in weights if p.ndim <= 1], "weight_decay": 0},
    ]
    optimiser = schedule.optimiser(groups, schedule.rate)
    losses: list[float] = []
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint, device(), weights_only=True)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        losses = saved["losses"]
    if workers:
        cv2.setNumThreads(0)  # its pool does not survive a fork
    steps, batch = schedule.steps, schedule.batch
    left = range(len(losses) * batch, steps * batch)
    batches = DataLoader(samples, batch, sampler=left, num_workers=workers, pin_memory=on_gpu)
    for step, parts in enumerate(batches, len(losses) + 1):
        torch.manual_seed(step)
        share = min(20 * step / steps, (1 + math.cos(math.pi * (step - 1) / steps)) / 2)
        for group in optimiser.param_groups:
            group["lr"] = share * schedule.rate
        with autocast():
            loss = loss_of(*(part.to(device(), non_blocking=True) for part in parts))
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(weights, 10)
        optimiser.step()
        losses.append(loss.item())
        if not math.isfinite(losses[-1]):
            raise UserError(f"Training diverged by step {step}. Lower the learning rate.")
        if step % LOG_STEPS == 0 or step == steps:
            recent = losses[-LOG_STEPS:]
            log.info("Step %d of %d: loss %.3f", step, steps, sum(recent) / len(recent))
            if checkpoint:
                state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
                with atomic(checkpoint) as draft:
                    torch.save(state | {"losses": losses}, draft)
    return losses


def quality_focal_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """For each score, with targets from 0 to 1 (Generalized Focal Loss, Li et al., 2020)."""
    entropy = nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
    return (logits.sigmoid() - targets).square() * entropy
