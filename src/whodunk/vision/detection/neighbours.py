"""What the neighbouring frames of a clip tell about a frame."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from whodunk.core.boxes import sizes
from whodunk.vision.detection.detector import Detections

SURE = 0.4  # the least score of a person who is worth following
REACH_PER_S = 3.6  # how far a box's edges move in a second of play, in its own heights
DISCOUNT = 0.6
BALL_STEP_PER_S = 9.0  # how far a ball typically moves in a second of play, in players' heights
BALL_CHOICES = 8


def recover_misses(clip: Sequence[Detections], interval_s: float) -> list[Detections]:
    """A person who is in the frames before and after, and missing between, is put halfway."""
    recovered, reach = list(clip), REACH_PER_S * interval_s
    sure = [Detections(f.boxes[f.scores > SURE], f.scores[f.scores > SURE]) for f in clip]
    for t in range(1, len(clip) - 1):
        before, after = _lost(sure[t - 1], sure[t], reach), _lost(sure[t + 1], sure[t], reach)
        a, b = _pairs(before.boxes, after.boxes, reach)
        boxes = np.vstack([clip[t].boxes, (before.boxes[a] + after.boxes[b]) / 2])
        scores = np.r_[clip[t].scores, DISCOUNT * np.minimum(before.scores[a], after.scores[b])]
        order = np.argsort(-scores, kind="stable")
        recovered[t] = replace(clip[t], boxes=boxes[order], scores=scores[order])
    return recovered


def follow_ball(clip: Sequence[Detections], interval_s: float) -> np.ndarray:
    """[T, 3]: the likeliest smooth path, since in one frame a head can look more like a ball."""
    path = np.zeros((len(clip), 3), np.float32)
    seen = {t: found.balls[:BALL_CHOICES] for t, found in enumerate(clip) if len(found.balls)}
    heights = np.concatenate([sizes(found.boxes[:5])[:, 1] for found in clip])
    step = BALL_STEP_PER_S * interval_s * np.median(heights) if len(heights) else np.inf
    last, path_scores = np.zeros((1, 3)), np.zeros(1)
    routes: list[list[np.ndarray]] = [[]]  # the best that ends at each of the last frame's balls
    for balls in seen.values():
        moves = np.linalg.norm(balls[:, None, :2] - last[:, :2], axis=2) / step
        totals = path_scores - np.log1p(moves**2) * (last[:, 2] > 0)
        routes = [[*routes[i], ball] for i, ball in zip(totals.argmax(1), balls, strict=True)]
        last, path_scores = balls, totals.max(1) + 2 * np.log(balls[:, 2])
    path[list(seen)] = np.reshape(routes[path_scores.argmax()], (-1, 3))
    return path


def _lost(neighbour: Detections, here: Detections, reach: float) -> Detections:
    followed, _ = _pairs(neighbour.boxes, here.boxes, reach)
    return Detections(
        np.delete(neighbour.boxes, followed, 0), np.delete(neighbour.scores, followed)
    )


def _pairs(a: np.ndarray, b: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    moves = np.abs(a[:, None] - b).mean(2) / sizes(a)[:, 1:]
    rows, columns = linear_sum_assignment(np.minimum(moves, reach))
    near = moves[rows, columns] < reach
    return rows[near], columns[near]
