"""The RMI-SVM objective (Wang et al., ICCV 2015), for many models on one bag at a time.

s = w·x + offset     p = sigmoid(s)     P = 1 - Π(1 - p)     y = sign(p - ζ), held constant
loss = λ/2 |w|² + mean over bags of [β (-Y log P - (1-Y) log(1-P)) + g/n Σ max(0, η - y s)]
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import logit, logsumexp

# Below this score p equals exp(s) to rounding, so P is a plain sum of exponentials.
TINY_SCORE = -30.0


class Hyper(NamedTuple):
    """One point of the search grid."""

    decay: float = 0.01  # λ
    bag_weight: float = 5.0  # β
    instance_weight: float = 1.0  # g, the paper's gamma
    margin: float = 1.0  # η
    threshold: float = 0.5  # ζ
    keep: int = 0  # ω, the instances that a positive bag keeps when split; 0 never splits


class Hypers(NamedTuple):
    """The hyper-parameters of M models, each as an [M, 1] column."""

    decay: np.ndarray
    bag_weight: np.ndarray
    instance_weight: np.ndarray
    margin: np.ndarray
    threshold: np.ndarray
    keep: np.ndarray

    @classmethod
    def stack(cls, points: Sequence[Hyper]) -> "Hypers":
        return cls(*np.array(points, dtype=np.float32).T[:, :, None])


def bag_log_odds(scores: np.ndarray) -> np.ndarray:
    """log(P / (1 - P)) over the last axis (eq. 3). It still ranks bags where P rounds to 0 or 1."""
    scores = scores.astype(np.float64)
    mass = np.logaddexp(0, np.maximum(scores, 10 * TINY_SCORE)).sum(-1)  # -log(1 - P)
    tiny = scores.max(-1) < TINY_SCORE
    return np.where(tiny, logsumexp(scores, axis=-1), mass + np.log(-np.expm1(-mass)))


def descent(scores: np.ndarray, positive: np.ndarray, hypers: Hypers, split: bool) -> np.ndarray:
    """Minus the derivative of one bag's loss by its scores [M, n]; `positive` [M] holds Y.

    With `split`, a positive bag is two: its top ω instances, and a negative bag of the rest.
    """
    count = scores.shape[1]
    pull = -_sigmoid(scores)
    sizes = np.float32(count)
    hinge = _hinge(scores, hypers) * (hypers.instance_weight / sizes)

    own = scores[positive]
    keep = hypers.keep[positive]
    if split and keep.any():
        keep = np.where(keep > 0, np.minimum(keep, count), count)
        kept = np.argsort(np.argsort(-own, axis=1), axis=1) < keep
        pull[positive] = np.where(
            kept, _noisy_or_pull(np.where(kept, own, -np.inf)), pull[positive]
        )
        hinge[positive] *= sizes / np.where(kept, keep, count - keep)
    else:
        pull[positive] = _noisy_or_pull(own)
    return hypers.bag_weight * pull + hinge


def _sigmoid(scores: np.ndarray) -> np.ndarray:
    # NumPy's exp is vectorised and SciPy's expit is not. The floor keeps denormals out.
    return 1 / (1 + np.exp(-np.maximum(scores, 2 * TINY_SCORE)))


def _noisy_or_pull(scores: np.ndarray) -> np.ndarray:
    """p (1 - P) / P, the derivative of log P."""
    # Among tiny scores the result is their softmax, which a common shift leaves alone.
    scores = scores + np.maximum(TINY_SCORE - scores.max(1, keepdims=True), 0)
    softplus = np.maximum(scores, 0) + np.log1p(np.exp(-np.abs(scores)))
    mass = np.minimum(softplus.sum(1, keepdims=True), -TINY_SCORE)
    return _sigmoid(scores) / np.expm1(mass)


def _hinge(scores: np.ndarray, hypers: Hypers) -> np.ndarray:
    """y where an instance lies inside the margin, and 0 elsewhere."""
    side = np.sign(scores - logit(hypers.threshold))
    return side * (side * scores < hypers.margin)
