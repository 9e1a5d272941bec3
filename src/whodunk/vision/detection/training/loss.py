"""The small detector's loss: task-aligned assignment (TOOD, Feng et al., 2021) of objects to cells,
with the quality focal loss for scores and the generalised IoU loss for boxes."""

import torch
from torch import Tensor
from torchvision.ops import generalized_box_iou_loss

from whodunk.vision.fit import quality_focal_loss

CELLS_AN_OBJECT = 8
BOX_WEIGHT = 2.5


def dense_loss(
    boxes: Tensor, logits: Tensor, places: Tensor, objects: Tensor, ignored: Tensor
) -> Tensor:
    """Of `SmallDetector.dense`, given padded rows [B, N, 6] of corners, kind and weight.

    A cell's score learns the overlap of its box, so that ranking by score ranks boxes by fit.
    """
    objects, ignored = (
        rows[:, : max(1, int((rows[..., 4] >= 0).sum(1).max()))] for rows in (objects, ignored)
    )
    kinds = torch.arange(logits.shape[1], device=logits.device)[:, None]
    wanted, owners = _assign(boxes.detach(), logits.detach(), places, objects)
    truth, assigned = objects[:, None].take_along_dim(owners[..., None], 2), wanted > 0
    counted = (ignored[:, None, :, 4] == kinds).float() @ _inside(places, ignored).float() == 0
    weights = truth[..., 5].clamp(min=1).where(assigned, counted.float())
    misfit = generalized_box_iou_loss(boxes[assigned], truth[assigned][:, :4])
    fitting = (truth[..., 5] * wanted)[assigned] * misfit
    scoring = weights * quality_focal_loss(logits, wanted)
    return (scoring.sum() + BOX_WEIGHT * fitting.sum()) / wanted.sum().clamp(min=1)


def _assign(
    boxes: Tensor, logits: Tensor, places: Tensor, objects: Tensor
) -> tuple[Tensor, Tensor]:
    """The score that each cell should give for each kind, and the row of its object."""
    kind = objects[..., 4].long()
    own = torch.arange(len(kind), device=kind.device)[:, None], kind
    overlap = _iou(boxes[own], objects[:, :, None, :4]) * _inside(places, objects)
    score = logits[own].sigmoid().sqrt() * overlap**4
    chosen = (score >= score.topk(CELLS_AN_OBJECT).values[..., -1:]) & (score > 0)
    wanted = score / score.amax(2, keepdim=True).clamp(min=1e-30) * overlap.amax(2, keepdim=True)
    scores, owners = [], []
    for one in range(logits.shape[1]):
        claim, owner = (overlap * (chosen & (kind == one)[..., None])).max(1)
        scores.append(wanted.take_along_dim(owner[:, None], 1)[:, 0] * (claim > 0))
        owners.append(owner)
    return torch.stack(scores, 1), torch.stack(owners, 1)


def _inside(places: Tensor, rows: Tensor) -> Tensor:
    return ((places > rows[:, :, None, :2]) & (places < rows[:, :, None, 2:4])).all(-1)


def _iou(a: Tensor, b: Tensor) -> Tensor:
    overlap = torch.minimum(a[..., 2:], b[..., 2:]) - torch.maximum(a[..., :2], b[..., :2])
    extents = overlap.clamp(min=0), a[..., 2:] - a[..., :2], b[..., 2:] - b[..., :2]
    shared, first, second = (extent[..., 0] * extent[..., 1] for extent in extents)
    return shared / (first + second - shared).clamp(min=1e-9)
