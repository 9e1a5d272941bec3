"""The training loop of both detectors."""

import logging
import math
from collections.abc import Callable

import cv2
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader

from whodunk.core.hardware import autocast, device
from whodunk.errors import UserError
from whodunk.vision.detection.training.augment import Views

log = logging.getLogger(__name__)


def fit(
    network: nn.Module,
    loss_of: Callable[[Tensor, Tensor, Tensor], Tensor],
    views: Views,
    batch: int,
    rate: float,
    workers: int,
) -> list[float]:
    """One pass over the views, with a warm-up and a cosine decay. Gives the loss of each step."""
    network.to(device(), memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    on_gpu = device().type == "cuda"
    if workers:
        cv2.setNumThreads(0)  # its pool does not survive a fork
    batches = DataLoader(views, batch, num_workers=workers, pin_memory=on_gpu)
    steps = len(batches)
    groups = [
        {"params": [p for p in network.parameters() if p.ndim > 1], "weight_decay": 0.05},
        {"params": [p for p in network.parameters() if p.ndim <= 1], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, rate, fused=on_gpu)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda k: min(20 * (k + 1) / steps, (1 + math.cos(math.pi * k / steps)) / 2)
    )
    losses = []
    for step, parts in enumerate(batches, 1):
        images, objects, ignored = (part.to(device(), non_blocking=True) for part in parts)
        with autocast():
            loss = loss_of(images.float(), objects, ignored)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 10)
        optimiser.step()
        schedule.step()
        losses.append(loss.detach())
        if step % 100 == 0 or step == steps:
            recent = torch.stack(losses[-100:]).mean().item()
            if not math.isfinite(recent):
                raise UserError(f"Training diverged by step {step}. Lower the learning rate.")
            log.info("Step %d of %d: loss %.3f", step, steps, recent)
    return torch.stack(losses).tolist()
