"""Model labels for the players whom a labelled set left out.

Public sets often lack the very player who has the ball. Trained on them as they are, a detector
learns that shooters are background. DETR finds people of all kinds, and a linear model on its
embeddings, too weak to memorise the gaps, tells which of them are like the labelled players.
"""

from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment

from whodunk.core.boxes import intersection, iou, sizes
from whodunk.vision.detection.candidates import distinct
from whodunk.vision.detection.detector import scaled_batch
from whodunk.vision.detection.detr import Detr
from whodunk.vision.detection.kinds import BALL, BASKET, KINDS, PLAYER, REFEREE
from whodunk.vision.detection.training.example import LINES, Example, rows_of

BYSTANDER = len(KINDS)
UNCLEAR = -1  # overlaps a label without being its best match
LARGEST_BALL = LINES / 10  # larger ones are people under the wrong class


@dataclass(frozen=True)
class People:
    boxes: np.ndarray
    scores: np.ndarray
    embeddings: np.ndarray


@torch.inference_mode()
def find_people(detr: Detr, example: Example) -> People:
    queries = detr.queries(scaled_batch([example.image], LINES))
    boxes, probabilities, embeddings = (part[0].cpu().numpy() for part in queries)
    scores = probabilities[:, [i for i, kind in detr.kinds.items() if kind == PLAYER]].sum(1)
    kept = [index for index in distinct(boxes, scores) if scores[index] > 0.1]
    return People(boxes[kept], scores[kept], embeddings[kept])


def complete(examples: list[Example], people: list[People]) -> list[Example]:
    features = [
        np.column_stack([p.embeddings, np.log1p(sizes(p.boxes)), p.boxes[:, 3], p.scores])
        for p in people
    ]
    roles = [_roles(example, found) for example, found in zip(examples, people, strict=True)]
    probabilities = _chance_of_player(np.concatenate(features), np.concatenate(roles))
    by_scene = np.split(probabilities, np.cumsum([len(one) for one in roles])[:-1])
    return list(map(_completed, examples, people, by_scene))


def _roles(example: Example, people: People) -> np.ndarray:
    labelled = example.objects[np.isin(example.objects[:, 4], [PLAYER, REFEREE])]
    overlap = iou(labelled[:, None, :4], people.boxes)
    roles = np.where(overlap.max(0, initial=0) < 0.3, BYSTANDER, UNCLEAR)
    for label, person in zip(*linear_sum_assignment(-overlap * (overlap > 0.4)), strict=True):
        if overlap[label, person] > 0.4:
            roles[person] = labelled[label, 4]
    return roles


def _chance_of_player(features: np.ndarray, roles: np.ndarray) -> np.ndarray:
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
    too_large = sizes(example.objects[:, :4]).max(1) > LARGEST_BALL
    example = replace(
        example, objects=example.objects[~(too_large & (example.objects[:, 4] == BALL))]
    )
    overlap = iou(example.boxes(PLAYER, REFEREE)[:, None], people.boxes).max(0, initial=0)
    has_ball = intersection(example.boxes(BALL)[:, None], people.boxes).any(0)
    missed = (overlap < 0.5) & (probabilities > 0.5) & (people.scores > 0.6)
    doubtful = (overlap < 0.5) & ~missed & (probabilities > np.where(has_ball, 0.03, 0.2))
    objects = np.vstack(
        [_tightened(example.objects, people), rows_of(people.boxes[missed], PLAYER)]
    )
    ignored = [rows_of(people.boxes[doubtful], PLAYER)]
    if not len(example.boxes(BALL)):  # then someone is likely to hold it
        ignored.append(rows_of(objects[objects[:, 4] == PLAYER, :4] + [-8, -8, 8, 8], BALL))
    if not len(example.boxes(BASKET)):
        ignored.append(rows_of(np.array([[0, 0, example.image.shape[1], LINES]]), BASKET))
    return Example(example.image, objects, np.vstack(ignored))


def _tightened(objects: np.ndarray, people: People) -> np.ndarray:
    """Labels are often loose. Each person's moves halfway to DETR's box, where the two agree."""
    is_person = np.isin(objects[:, 4], [PLAYER, REFEREE])
    overlap = iou(objects[:, None, :4], people.boxes) * is_person[:, None] * (people.scores > 0.6)
    tightened = objects.copy()
    for thing, person in zip(*linear_sum_assignment(-overlap), strict=True):
        if overlap[thing, person] > 0.5:
            tightened[thing, :4] = (objects[thing, :4] + people.boxes[person]) / 2
    return tightened
