"""The paper's stochastic gradient descent, with every model in one weight matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whodunk.pmil.objective import Hypers, descent


@dataclass(frozen=True)
class Bag:
    """Instances [n, d + 1] with a 1 appended, and the scores' fixed offsets [n]."""

    instances: np.ndarray
    offsets: np.ndarray

    def scores(self, weights: np.ndarray) -> np.ndarray:
        """The score s [..., n] of each instance under each of the weights [..., d + 1]."""
        return weights @ self.instances.T + self.offsets


def unit(vectors: np.ndarray) -> np.ndarray:
    """Of length 1 along the last axis. A zero vector stays so."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def make_bag(instances: np.ndarray, prior: np.ndarray | None = None) -> Bag:
    """From instances [n, d]. `prior` [n] is each one's relative chance of being positive.

    The offset is the log of the prior's share, 1/n by default. So P starts near a half in a bag of
    any size, where it would saturate at 1, and the decay cannot erase the offset.
    """
    with_bias = np.pad(instances.astype(np.float32), [(0, 0), (0, 1)], constant_values=1)
    prior = np.ones(len(instances)) if prior is None else prior
    return Bag(with_bias, np.log(prior / prior.sum()).astype(np.float32))


def train(
    bags: Sequence[Bag],
    positive: np.ndarray,
    seen: np.ndarray,
    hypers: Hypers,
    epochs: int,
    seed: int,
) -> np.ndarray:
    """Weights [M, d + 1] of M models; model m learns labels `positive[m]` from the bags `seen[m]`.

    One bag a step, at rate 1/(λt), then a projection onto |w| ≤ 1/√λ. Each model counts its own
    steps, so it ends as it would have alone. Bags are split from the second epoch on.
    """
    weights = np.zeros((len(positive), bags[0].instances.shape[1]), dtype=np.float32)
    steps = np.zeros((len(positive), 1), dtype=np.float32)
    random = np.random.default_rng(seed)
    for epoch in range(epochs):
        for index in random.permutation(len(bags)):
            bag, rows = bags[index], np.flatnonzero(seen[:, index])
            own, moving = Hypers(*(column[rows] for column in hypers)), weights[rows]
            steps[rows] += 1
            direction = descent(bag.scores(moving), positive[rows, index], own, split=epoch > 0)
            moving *= 1 - 1 / steps[rows]
            moving += direction / (own.decay * steps[rows]) @ bag.instances
            moving /= np.sqrt(np.maximum(own.decay * np.vecdot(moving, moving)[:, None], 1))
            weights[rows] = moving
    return weights
