"""Players and balls cut out of scenes and pasted into others.

A few hundred pictures show few tangles, few players in the air and few balls in anyone's hands.
"""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from whodunk.core.boxes import area, centres, intersection, sizes
from whodunk.vision.detection.kinds import BALL, PLAYER, REFEREE
from whodunk.vision.detection.training.example import Example

MARGIN = 12  # pixels of background from which GrabCut learns its colours
BALL_TO_PLAYER = 0.125  # in height


@dataclass(frozen=True)
class Cutouts:
    players: list[np.ndarray]  # RGBA
    balls: list[np.ndarray]

    @classmethod
    def of(cls, examples: list[Example]) -> Self:
        players = [_player(example.image, box) for example in examples for box in _alone(example)]
        balls = [_ball(example.image, box) for example in examples for box in example.boxes(BALL)]
        return cls(*([cut for cut in cuts if cut is not None] for cuts in (players, balls)))

    def paste(self, example: Example, random: np.random.Generator) -> Example:
        """Each beside or over a player of the scene, at his scale."""
        players = example.boxes(PLAYER)
        if not len(players):
            return example
        example, tall = (
            replace(example, image=example.image.copy()),
            np.median(sizes(players)[:, 1]),
        )
        for kind, cuts, most in ((PLAYER, self.players, 5), (BALL, self.balls, 3)):
            for _ in range(random.integers(most + 1) if cuts else 0):
                near = random.choice(example.boxes(PLAYER))
                if kind == PLAYER:
                    height = tall * random.uniform(0.8, 1.2)
                    centre = centres(near) + tall * random.normal([0, -0.15], [0.45, 0.4])
                else:
                    height = tall * BALL_TO_PLAYER * random.uniform(0.8, 1.25)
                    centre = near[:2] + sizes(near) * random.normal([0.5, 0.1], [0.5, 0.35])
                cut = _posed(cuts[random.integers(len(cuts))], height, kind, random)
                example = _pasted(example, cut, centre, kind)
        return example


def _alone(example: Example) -> np.ndarray:
    players, people = example.boxes(PLAYER), example.boxes(PLAYER, REFEREE)
    clear = intersection(players[:, None], people).sum(1) < 1.2 * area(players)
    inner = (players[:, :2] >= MARGIN) & (players[:, 2:] + MARGIN < example.image.shape[1::-1])
    width, height = sizes(players).T
    unhidden = height > 0.85 * np.median(height) if len(players) else True
    return players[clear & inner.all(1) & unhidden & (width > MARGIN)]


def _player(image: np.ndarray, box: np.ndarray) -> np.ndarray | None:
    x1, y1, x2, y2 = box.astype(int).tolist()
    crop = image[y1 - MARGIN : y2 + MARGIN, x1 - MARGIN : x2 + MARGIN].copy()
    marks, inner = np.zeros(crop.shape[:2], np.uint8), (MARGIN, MARGIN, x2 - x1, y2 - y1)
    cv2.grabCut(crop, marks, inner, np.zeros((1, 65)), np.zeros((1, 65)), 2, cv2.GC_INIT_WITH_RECT)
    mask = (marks == cv2.GC_PR_FGD).astype(np.uint8)
    x, y, width, height = cv2.boundingRect(mask)
    whole = height > 0.8 * (y2 - y1) and width > 0.5 * (x2 - x1)
    if not whole or not 0.3 < mask.sum() / (width * height) < 0.6:
        return None
    alpha = cv2.GaussianBlur(255 * mask, (3, 3), 0)
    return np.dstack([crop, alpha])[y : y + height, x : x + width]


def _ball(image: np.ndarray, box: np.ndarray) -> np.ndarray | None:
    side = max(4, round(0.7 * sizes(box).min()))  # labels leave room around a ball
    crop = cv2.resize(cv2.getRectSubPix(image, (side, side), centres(box).tolist()), (32, 32))
    radius = np.hypot(*(np.indices((32, 32)) - 15.5))
    red, green, blue = crop[radius < 13].astype(int).T
    if np.mean((red > 1.2 * green) & (red > 1.3 * blue)) < 0.85:  # hidden by a hand or the net
        return None
    return np.dstack([crop, (255 * np.clip((16.5 - radius) / 2, 0, 1)).astype(np.uint8)])


def _posed(cut: np.ndarray, height: float, kind: int, random: np.random.Generator) -> np.ndarray:
    width = height * cut.shape[1] / cut.shape[0]
    width *= random.uniform(0.75, 1.1) if kind == PLAYER else 1
    posed = cv2.resize(cut, (max(2, round(width)), max(2, round(height))))
    posed[..., :3] = cv2.convertScaleAbs(posed[..., :3], alpha=random.uniform(0.75, 1.25))
    return posed[:, ::-1] if random.random() < 0.5 else posed


def _pasted(example: Example, cut: np.ndarray, centre: np.ndarray, kind: int) -> Example:
    """Paints on the scene's image, unless that would hide something that is labelled."""
    size = np.array(cut.shape[1::-1])
    corner = (centre - size / 2).astype(int)
    box, others = np.r_[corner, corner + size], example.objects[:, :4]
    hides = (intersection(box, others) > 0.6 * area(others)).any()
    if hides or (corner < 0).any() or (box[2:] > example.image.shape[1::-1]).any():
        return example
    region, alpha = example.image[box[1] : box[3], box[0] : box[2]], cut[..., 3:] / np.float32(255)
    region[:] = alpha * cut[..., :3] + (1 - alpha) * region
    room = np.r_[-size, size] * (0.15 if kind == BALL else 0.02)  # as the labels leave
    return replace(example, objects=np.vstack([example.objects, [*box + room, kind]]))
