"""Pseudo-labels for unlabelled frames, and for the players whom a labelled set left out.

Public sets often lack the very player who has the ball. Trained on them as they are, a detector
learns that shooters are background. DETR finds people of all kinds, and a linear probe on its
embeddings, too weak to memorise the gaps, tells which of them are like the labelled players.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torchvision.ops import nms

from whodunk.core.boxes import area, intersection, iou, sizes
from whodunk.core.hardware import device
from whodunk.vision.detection.detector import SAME_PERSON_IOU, Detections, scaled
from whodunk.vision.detection.detr import Detr
from whodunk.vision.detection.kinds import BALL, BASKET, KINDS, PLAYER, REFEREE
from whodunk.vision.detection.training.example import HEIGHT, Example, rows_of

BYSTANDER = len(KINDS)
UNCLEAR = -1  # teaches the probe nothing
MAX_BALL_PX = HEIGHT / 10  # larger ones are people under the wrong class
PSEUDO_WEIGHT = 0.3


@dataclass(frozen=True)
class People:
    boxes: np.ndarray
    scores: np.ndarray
    embeddings: np.ndarray


@torch.inference_mode()
def find_people(detr: Detr, image: np.ndarray) -> People:
    batch = torch.from_numpy(scaled(image, HEIGHT)).to(device()).permute(2, 0, 1)[None].float()
    boxes, probabilities, embeddings = (a[0].cpu() for a in detr.queries(batch))
    scores = probabilities[:, [i for i, kind in detr.kinds.items() if kind == PLAYER]].sum(1)
    kept = nms(boxes, scores, SAME_PERSON_IOU)
    kept = kept[scores[kept] > 0.1]
    return People(*(values[kept].numpy() for values in (boxes, scores, embeddings)))


def with_teacher(example: Example, taught: Detections, people: People) -> Example:
    """Add a detector's players where it is sure or DETR agrees, and ignore its other guesses."""
    agreed = (iou(taught.boxes[:, None], people.boxes) * (people.scores > 0.5) > 0.5).any(1)
    sure = taught.scores > np.where(agreed, 0.35, 0.55)
    inside = intersection(taught.boxes[:, None], taught.boxes) > 0.8 * area(taught.boxes)[:, None]
    sure &= ~(np.tril(inside, -1) & sure).any(1)  # a part of a better box
    for known in example.boxes(PLAYER):
        overlap = iou(taught.boxes, known) * sure
        sure &= (overlap <= 0.55) & ((overlap < overlap.max(initial=0)) | (overlap <= 0.3))
    rims = taught.rims[:1][taught.rims[:1, 4] > 0.45, :4]
    added = rows_of(taught.boxes[sure], PLAYER, PSEUDO_WEIGHT), rows_of(rims, BASKET, PSEUDO_WEIGHT)
    objects = np.vstack([example.objects, *added])
    apart = (iou(taught.boxes[:, None], objects[:, :4]) < 0.5).all(1)
    ignored = rows_of(taught.boxes[apart & (taught.scores > 0.18)], PLAYER)
    return Example(example.image, objects, ignored).ignoring(REFEREE)


def narrowed(examples: Sequence[Example], people: Sequence[People]) -> list[Example]:
    """Each set leaves its own margin round a person. Scale its widths to match DETR's."""
    ratios = []
    for example, found in zip(examples, people, strict=True):
        own, theirs = _matches(example, found)
        ratios += list(sizes(found.boxes[theirs])[:, 0] / sizes(example.objects[own, :4])[:, 0])
    shrink, narrow = (1 - np.median(ratios or [1])) / 2, []
    for example, found in zip(examples, people, strict=True):
        objects, loose = example.objects.copy(), _is_loose(example)
        objects[loose, :4] += shrink * sizes(objects[loose, :4])[:, :1] * [1, 0, -1, 0]
        own, theirs = _matches(example, found)
        # Then halfway to DETR's own box, but for the top: DETR misses raised arms.
        middle = (objects[own, :4] + found.boxes[theirs]) / 2
        middle[:, 1] = np.minimum(middle[:, 1], objects[own, 1])
        objects[own, :4] = middle
        narrow.append(replace(example, objects=objects))
    return narrow


def complete(examples: Sequence[Example], people: Sequence[People]) -> list[Example]:
    """Add the players that have no box, and ignore the people who may be players."""
    features = [
        np.column_stack([p.embeddings, np.log1p(sizes(p.boxes)), p.boxes[:, 3], p.scores])
        for p in people
    ]
    roles = [_roles(example, found) for example, found in zip(examples, people, strict=True)]
    probabilities = _probability_of_player(np.concatenate(features), np.concatenate(roles))
    each = np.split(probabilities, np.cumsum([len(one) for one in roles])[:-1])
    return list(map(_completed, examples, people, each))


def _is_loose(example: Example) -> np.ndarray:
    """People other than actors, whose boxes are the standard of fit."""
    return np.isin(example.objects[:, 4], [PLAYER, REFEREE]) & (example.objects[:, 5] <= 1)


def _matches(example: Example, people: People) -> np.ndarray:
    overlap = iou(example.objects[:, None, :4], people.boxes)
    overlap *= _is_loose(example)[:, None] * (people.scores > 0.6)
    pairs = np.array(linear_sum_assignment(-overlap))
    return pairs[:, overlap[*pairs] > 0.5]


def _roles(example: Example, people: People) -> np.ndarray:
    labelled = example.objects[np.isin(example.objects[:, 4], [PLAYER, REFEREE])]
    overlap = iou(labelled[:, None, :4], people.boxes)
    everyone_is_labelled = (labelled[:, 5] == 1).any()
    roles = np.where((overlap.max(0, initial=0) < 0.3) & everyone_is_labelled, BYSTANDER, UNCLEAR)
    for label, person in zip(*linear_sum_assignment(-overlap * (overlap > 0.4)), strict=True):
        if overlap[label, person] > 0.4:
            roles[person] = labelled[label, 4]
    return roles


def _probability_of_player(features: np.ndarray, roles: np.ndarray) -> np.ndarray:
    x = torch.tensor((features - features.mean(0)) / (features.std(0) + 1e-6)).float()
    model, y = torch.nn.Linear(x.shape[1], BYSTANDER + 1), torch.tensor(roles)
    optimiser = torch.optim.LBFGS(model.parameters(), max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        misfit = torch.nn.functional.cross_entropy(model(x), y, ignore_index=UNCLEAR)
        total = misfit + 1e-3 * model.weight.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return model(x).softmax(1)[:, PLAYER].detach().numpy()


def _completed(example: Example, people: People, probabilities: np.ndarray) -> Example:
    objects = example.objects
    objects = objects[(objects[:, 4] != BALL) | (sizes(objects[:, :4]).max(1) <= MAX_BALL_PX)]
    overlap = iou(example.boxes(PLAYER, REFEREE)[:, None], people.boxes).max(0, initial=0)
    missed = (overlap < 0.4) & (probabilities > 0.6) & (people.scores > 0.8)
    doubtful = (overlap < 0.5) & ~missed & (probabilities > 0.15)
    objects = np.vstack([objects, rows_of(people.boxes[missed], PLAYER, PSEUDO_WEIGHT)])
    ignored = np.vstack([example.ignored, rows_of(people.boxes[doubtful], PLAYER)])
    unlabelled = [kind for kind in (BALL, BASKET) if kind not in objects[:, 4]]
    return Example(example.image, objects, ignored).ignoring(*unlabelled)
