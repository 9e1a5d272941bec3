"""Model labels for the players whom a labelled set left out.

Public sets often lack the very player who has the ball. Trained on them as they are, a detector
learns that shooters are background. DETR finds people of all kinds, and a linear model on its
embeddings, too weak to memorise the gaps, tells which of them are like the labelled players.
"""

from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment

from whodunk.boxes import intersection, iou, sizes
from whodunk.detect.candidates import distinct
from whodunk.detect.detector import scaled_batch
from whodunk.detect.detr import Detr
from whodunk.detect.kinds import BALL, BASKET, KINDS, PLAYER, REFEREE
from whodunk.detect.training.scene import LINES, Scene, rows_of

BYSTANDER = len(KINDS)
UNCLEAR = -1  # overlaps a label without being its best match
LARGEST_BALL = LINES / 10  # larger ones are people under the wrong class


@dataclass(frozen=True)
class People:
    boxes: np.ndarray
    scores: np.ndarray
    embeddings: np.ndarray


@torch.inference_mode()
def find_people(detr: Detr, scene: Scene) -> People:
    queries = detr.queries(scaled_batch([scene.image], LINES))
    boxes, chances, embeddings = (part[0].cpu().numpy() for part in queries)
    scores = chances[:, [i for i, kind in detr.kinds.items() if kind == PLAYER]].sum(1)
    kept = [index for index in distinct(boxes, scores) if scores[index] > 0.1]
    return People(boxes[kept], scores[kept], embeddings[kept])


def complete(scenes: list[Scene], people: list[People]) -> list[Scene]:
    features = [
        np.column_stack([p.embeddings, np.log1p(sizes(p.boxes)), p.boxes[:, 3], p.scores])
        for p in people
    ]
    roles = [_roles(scene, found) for scene, found in zip(scenes, people, strict=True)]
    chances = _chance_of_player(np.concatenate(features), np.concatenate(roles))
    by_scene = np.split(chances, np.cumsum([len(one) for one in roles])[:-1])
    return list(map(_completed, scenes, people, by_scene))


def _roles(scene: Scene, people: People) -> np.ndarray:
    labelled = scene.things[np.isin(scene.things[:, 4], [PLAYER, REFEREE])]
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


def _completed(scene: Scene, people: People, chances: np.ndarray) -> Scene:
    too_large = sizes(scene.things[:, :4]).max(1) > LARGEST_BALL
    scene = replace(scene, things=scene.things[~(too_large & (scene.things[:, 4] == BALL))])
    overlap = iou(scene.boxes(PLAYER, REFEREE)[:, None], people.boxes).max(0, initial=0)
    has_ball = intersection(scene.boxes(BALL)[:, None], people.boxes).any(0)
    missed = (overlap < 0.5) & (chances > 0.5) & (people.scores > 0.6)
    doubtful = (overlap < 0.5) & ~missed & (chances > np.where(has_ball, 0.03, 0.2))
    things = np.vstack([_tightened(scene.things, people), rows_of(people.boxes[missed], PLAYER)])
    doubts = [rows_of(people.boxes[doubtful], PLAYER)]
    if not len(scene.boxes(BALL)):  # then someone is likely to hold it
        doubts.append(rows_of(things[things[:, 4] == PLAYER, :4] + [-8, -8, 8, 8], BALL))
    if not len(scene.boxes(BASKET)):
        doubts.append(rows_of(np.array([[0, 0, scene.image.shape[1], LINES]]), BASKET))
    return Scene(scene.image, things, np.vstack(doubts))


def _tightened(things: np.ndarray, people: People) -> np.ndarray:
    """Labels are often loose. Each person's moves halfway to DETR's box, where the two agree."""
    is_person = np.isin(things[:, 4], [PLAYER, REFEREE])
    overlap = iou(things[:, None, :4], people.boxes) * is_person[:, None] * (people.scores > 0.6)
    tightened = things.copy()
    for thing, person in zip(*linear_sum_assignment(-overlap), strict=True):
        if overlap[thing, person] > 0.5:
            tightened[thing, :4] = (things[thing, :4] + people.boxes[person]) / 2
    return tightened
