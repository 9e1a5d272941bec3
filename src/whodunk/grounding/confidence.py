"""The probability that a clip's boxes are right: Platt scaling of three signs of trouble."""

import numpy as np

from whodunk.core.boxes import iou
from whodunk.grounding.predict import candidate_scores, of_actions, softmax
from whodunk.grounding.targets import HIT_IOU

UNCALIBRATED = np.array([0.0, 1.0, 0.0, 0.0])  # weights that take the model's own word
MIN_CLIPS = 20  # from which a calibration is fitted where there is none to start from
PRIOR = 2.0  # the pull of the weights towards their start


def evidence(
    log_odds: np.ndarray,
    actions: np.ndarray,
    mask: np.ndarray,
    boxes: np.ndarray,
    given: np.ndarray,
) -> np.ndarray:
    """[N, 4] for the chosen candidates `given` [N, T], with a constant first.

    The signs are the model's probability for any box that overlaps the chosen one, how much like
    an actor that person is at all, and how far others overlap him.
    """
    scores, found = of_actions(candidate_scores(log_odds, mask, True), actions), given >= 0
    overlaps = iou(boxes, np.take_along_axis(boxes, given[..., None, None], 2)) * mask
    others = np.arange(mask.shape[-1]) != given[..., None]
    signs = (
        (softmax(scores) * (overlaps > HIT_IOU)).sum(-1),
        np.tanh(np.take_along_axis(scores, given[..., None], -1)[..., 0] / 4),
        (overlaps * others).max(-1),
    )
    share, actor, crowded = ((s * found).sum(1) / np.maximum(found.sum(1), 1) for s in signs)
    share = share.clip(0.02, 0.98)
    return np.c_[np.ones(len(share)), np.log(share / (1 - share)), actor, 4 * crowded]


def confidence(signs: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-signs @ weights)))


def calibrate(signs: np.ndarray, accuracy: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Logistic regression on clips that the model has not trained on.

    `start` and the result are NaN where there is no calibration.
    """
    if np.isnan(start).any() and len(signs) < MIN_CLIPS:
        return start
    weights = start = np.where(np.isnan(start), UNCALIBRATED, start)
    curvature = signs.T @ signs / 4 + PRIOR * np.eye(len(start))  # a bound, so no step overshoots
    for _ in range(200):
        gradient = signs.T @ (confidence(signs, weights) - accuracy) + PRIOR * (weights - start)
        weights = weights - np.linalg.solve(curvature, gradient)
    return weights
