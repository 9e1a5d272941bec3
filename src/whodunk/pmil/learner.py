"""Probabilistic MIL on plain bags, with `fit` and `predict_proba`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from whodunk.errors import UserError
from whodunk.pmil import search
from whodunk.pmil.objective import Hyper
from whodunk.pmil.sgd import Bag, make_bag, unit

Arrays = Sequence[ArrayLike]


class PMIL:
    """Learns which instances explain their bags' labels. A bag is an [instances, features] array.

    Labels that are booleans, or 0 and 1, say whether a bag holds a positive instance, and train
    one model. Other labels name classes, and train one model a class against all others. Given
    several grid points, `fit` keeps the one that best classifies bags left out of training.
    `priors` optionally gives each instance's relative chance of being the positive one of its bag.
    Instances are centred on the training mean and scaled to length 1, unless `normalise` is false.

    >>> bags = [[[1, 0], [0, 1]], [[0, 1]], [[0, 2], [3, 0]], [[0, 3], [0, 1]]]
    >>> PMIL().fit(bags, [1, 0, 1, 0]).predict([[[0, 1], [2, 0]], [[0, 2]]]).tolist()
    [1, 0]
    """

    classes_: np.ndarray
    centre_: np.ndarray  # [features], the training mean
    weights_: np.ndarray  # [models, features + 1]
    hyper_: Hyper
    held_out_accuracy_: float | None  # None where nothing was searched

    def __init__(
        self,
        grid: Sequence[Hyper] = (Hyper(),),
        epochs: int = 50,
        folds: int = 5,
        seed: int = 0,
        normalise: bool = True,
    ) -> None:
        self.grid, self.epochs, self.folds, self.seed = grid, epochs, folds, seed
        self.normalise = normalise

    def fit(self, bags: Arrays, labels: ArrayLike, priors: Arrays | None = None) -> "PMIL":
        """Train on the bags, searching the grid if it has several points."""
        self.classes_, indices = np.unique(np.asarray(labels), return_inverse=True)
        if len(indices) != len(bags):
            raise UserError(
                f"There are {len(bags)} bags but {len(indices)} labels: give one a bag."
            )
        if len(self.classes_) < 2:
            raise UserError("PMIL learns by contrast: give it bags with at least two labels.")
        self.centre_ = np.mean([bag.mean(0) for bag in _checked(bags)], axis=0)
        prepared = self._prepare(bags, priors)
        positive = indices == np.arange(len(self.classes_))[:, None]
        if self.classes_.tolist() == [0, 1]:
            positive = positive[1:]

        folds = self.folds if len(self.grid) > 1 else 0
        left_out = search.leave_one_per_class_out(indices, folds, self.seed)
        # A last fold that leaves nothing out holds every grid point's final model.
        with_final = np.vstack([left_out, np.zeros(len(bags), dtype=bool)])
        weights = search.train_grid(
            prepared, positive, with_final, self.grid, self.epochs, self.seed
        )
        best, self.held_out_accuracy_ = 0, None
        if left_out.any():
            odds = search.class_log_odds(prepared, weights[:, :-1])
            accuracy, likelihood = search.held_out_quality(odds, indices, left_out)
            best = search.best_point(accuracy, likelihood)
            self.held_out_accuracy_ = float(accuracy[best])
        self.hyper_, self.weights_ = self.grid[best], weights[best, -1].copy()
        return self

    def predict_proba(self, bags: Arrays, priors: Arrays | None = None) -> np.ndarray:
        """P [bags, classes] that each bag holds each class. Rows need not sum to 1."""
        return expit(search.class_log_odds(self._prepare(bags, priors), self.weights_))

    def predict(self, bags: Arrays, priors: Arrays | None = None) -> np.ndarray:
        """Each bag's most probable class."""
        odds = search.class_log_odds(self._prepare(bags, priors), self.weights_)
        return self.classes_[odds.argmax(-1)]

    def instance_scores(self, bags: Arrays, priors: Arrays | None = None) -> list[np.ndarray]:
        """Each bag's scores s [models, instances]; an instance's probability is sigmoid(s)."""
        return [bag.scores(self.weights_) for bag in self._prepare(bags, priors)]

    def _prepare(self, bags: Arrays, priors: Arrays | None) -> list[Bag]:
        arrays = _checked(bags, len(self.centre_))
        probabilities = [np.ones(len(bag)) for bag in arrays] if priors is None else priors
        prepared = []
        for index, (bag, chance) in enumerate(zip(arrays, probabilities, strict=True)):
            prior = np.asarray(chance, dtype=float)
            if prior.shape != (len(bag),) or not (np.isfinite(prior) & (prior > 0)).all():
                raise UserError(f"The prior of bag {index} needs one positive number an instance.")
            prepared.append(make_bag(unit(bag - self.centre_) if self.normalise else bag, prior))
        return prepared


def _checked(bags: Arrays, features: int | None = None) -> list[np.ndarray]:
    arrays = [np.asarray(bag, dtype=np.float32) for bag in bags]
    for index, bag in enumerate(arrays):
        if bag.ndim != 2 or not bag.size:
            raise UserError(f"Bag {index} has shape {bag.shape}: give it a row for each instance.")
        features = features or bag.shape[1]
        if bag.shape[1] != features:
            raise UserError(f"Bag {index} has {bag.shape[1]} features, but needs {features}.")
        if not np.isfinite(bag).all():
            raise UserError(f"Bag {index} holds NaN or infinity: replace or remove those values.")
    return arrays
