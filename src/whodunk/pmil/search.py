"""The grid search: every grid point, fold and class trains in one pass over the bags."""

from collections.abc import Sequence

import numpy as np
from scipy.special import log_softmax

from whodunk.pmil.objective import Hyper, Hypers, bag_log_odds
from whodunk.pmil.sgd import Bag, train


def leave_one_per_class_out(labels: np.ndarray, most_folds: int, seed: int) -> np.ndarray:
    """Masks [folds, bags] of the bags left out: one of each class that has another to train on."""
    random = np.random.default_rng(seed)
    members = [random.permutation(np.flatnonzero(labels == label)) for label in np.unique(labels)]
    members = [group for group in members if len(group) > 1]
    folds = min(most_folds, max(map(len, members), default=0))
    left_out = np.zeros((folds, len(labels)), dtype=bool)
    for group in members:
        left_out[np.arange(folds), np.resize(group, folds)] = True
    return left_out


def train_grid(
    bags: Sequence[Bag],
    positive: np.ndarray,
    left_out: np.ndarray,
    grid: Sequence[Hyper],
    epochs: int,
    seed: int,
) -> np.ndarray:
    """Weights [grid, folds, classes, d + 1], from `positive` [classes, bags]."""
    shape = (len(grid), len(left_out), len(positive))
    point, fold, label = np.indices(shape).reshape(3, -1)
    hypers = Hypers.stack([grid[index] for index in point])
    return train(bags, positive[label], ~left_out[fold], hypers, epochs, seed).reshape(*shape, -1)


def class_log_odds(bags: Sequence[Bag], weights: np.ndarray) -> np.ndarray:
    """The log odds [..., bags, classes] of each bag under weights [..., classes, d + 1].

    A lone model separates two classes, and its log odds favour the second.
    """
    flat = weights.reshape(-1, weights.shape[-1])
    odds = np.stack(
        [bag_log_odds(bag.scores(flat)).reshape(weights.shape[:-1]) for bag in bags], -2
    )
    return odds if odds.shape[-1] > 1 else np.concatenate([-odds, odds], axis=-1)


def held_out_quality(
    odds: np.ndarray, labels: np.ndarray, left_out: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each grid point's accuracy and log likelihood, from `odds` [grid, folds, bags, classes]."""
    fold, bag = np.nonzero(left_out)
    held = odds[:, fold, bag]
    likelihood = log_softmax(held, axis=-1)[:, np.arange(len(bag)), labels[bag]]
    return (held.argmax(-1) == labels[bag]).mean(-1), likelihood.mean(-1)


def best_point(accuracy: np.ndarray, likelihood: np.ndarray) -> int:
    """The most accurate grid point. Few bags leave many ties, which the likelihood breaks."""
    return int(np.lexsort((-likelihood, -accuracy))[0])
