"""A tube model: the learner with all the settings that take a new video to its bag."""

import itertools
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from whodunk.errors import UserError
from whodunk.io.modelfile import load_model, save_model
from whodunk.pmil.learner import PMIL
from whodunk.pmil.objective import Hyper
from whodunk.tubes.arrayfile import Arrays, read_arrays
from whodunk.tubes.feature_settings import MaskedFeatures, TubeFeatures
from whodunk.tubes.foreground.model import Foreground
from whodunk.tubes.study_settings import NO_PRIOR, Grid, Prior, Training, Variant

log = logging.getLogger(__name__)

KIND = "tubes"
MAX_GRID_POINTS = 256


@dataclass(frozen=True)
class TubeModel:
    learner: PMIL
    features: TubeFeatures | MaskedFeatures
    proposals: dict[str, Any]  # the settings that made its tubes
    largest_share: float | None
    prior: Prior
    foreground: Foreground | None = None  # for masked features

    @property
    def actions(self) -> list[str]:
        return list(self.learner.classes_.tolist())

    def fit(self, bags: Sequence[Arrays], actions: Sequence[str]) -> Self:
        _, features, priors = zip(*map(self._instances, bags), strict=True)
        self.learner.fit(features, actions, priors)
        return self

    def scores(self, bag: Arrays) -> np.ndarray:
        """The score [actions, tubes] of each tube, or -inf for one that the filter drops."""
        kept, features, prior = self._instances(bag)
        scores = np.full((len(self.actions), len(kept)), -np.inf, dtype=np.float32)
        found = self.learner.instance_scores([features], [prior])[0]
        if self.foreground:
            # If no tube looks like an action, the emptiest would win. The fullest gets its score.
            unlike = (self.learner.weights_[:, :-1] @ features.T).max(1) <= 0
            found[np.ix_(unlike, bag["coverage"][kept].argsort())] = np.sort(found[unlike])
        scores[:, kept] = found
        return scores

    def log_prior(self, bag: Arrays) -> np.ndarray:
        """[tubes], up to a constant; -inf where the filter drops one, but never the smallest."""
        kept = bag["share"] <= max(self.largest_share or np.inf, bag["share"].min())
        cues = {**bag, "order": -np.log1p(np.arange(len(kept)))}
        total = sum(weight * cues[cue] for cue, weight in self.prior if weight)
        return np.where(kept, total, -np.inf)

    def about(self) -> dict[str, Any]:
        return {
            "actions": self.actions,
            "hyper": self.learner.hyper_._asdict(),
            "held_out_accuracy": self.learner.held_out_accuracy_,
            "features": self.features.model_dump(),
            "proposals": self.proposals,
            "largest_share": self.largest_share,
            "prior": self.prior.model_dump(),
        }

    def save(self, path: str | Path) -> None:
        arrays = {"weights": self.learner.weights_, "centre": self.learner.centre_}
        arrays |= vars(self.foreground) if self.foreground else {}
        save_model(path, KIND, arrays, self.about())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        arrays, about = load_model(path, KIND)
        masked = "filter" in arrays
        learner = PMIL(normalise=not masked)
        try:
            learner.weights_, learner.centre_ = arrays["weights"], arrays["centre"]
            learner.classes_, learner.hyper_ = np.array(about["actions"]), Hyper(**about["hyper"])
            learner.held_out_accuracy_ = about["held_out_accuracy"]
            return cls(
                learner,
                (MaskedFeatures if masked else TubeFeatures)(**about["features"]),
                about["proposals"],
                about["largest_share"],
                Prior(**about["prior"]),
                Foreground.from_arrays(arrays) if masked else None,
            )
        except (KeyError, TypeError, ValueError) as error:
            raise UserError(f"The model {path} is damaged ({error!r}). Train it again.") from None

    def _instances(self, bag: Arrays) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The tubes that pass the filter, their features and their priors."""
        log_prior = self.log_prior(bag)
        kept = np.isfinite(log_prior)
        return kept, bag["features"][kept], np.exp(log_prior[kept])


def grid_points(grid: Grid, splits: bool) -> list[Hyper]:
    values = grid.model_dump() | ({} if splits else {"keep": [0]})
    count = int(np.prod([len(each) for each in values.values()]))
    if count > MAX_GRID_POINTS:
        raise UserError(
            f"A grid of pmil.training has {count} points, past the limit of {MAX_GRID_POINTS}. "
            "List fewer values."
        )
    return [Hyper(*point) for point in itertools.product(*(values[key] for key in Hyper._fields))]


def train_model(
    feature_files: Sequence[str | Path],
    actions: Mapping[str, str],
    variant: Variant,
    features: TubeFeatures | MaskedFeatures,
    proposals: dict[str, Any],
    training: Training,
    seed: int,
    foreground: Foreground | None = None,
) -> TubeModel:
    """Search the grid and train. `actions` labels the training videos, and no others are read."""
    if len(set(actions.values())) < 2:
        raise UserError(
            "The tube study learns by contrast, and needs training videos of at least two actions. "
            "In videos.csv, give more videos an `action` and the split `train`."
        )
    bags = read_arrays(feature_files, "tube features", only=actions)
    grid = grid_points(training.masked_grid if foreground else training.grid, variant.splits)
    # A masked feature comes centred, and its length counts.
    learner = PMIL(grid, training.epochs, training.folds, seed, normalise=not foreground)
    largest_share = training.largest_share if variant.filters else None
    prior = getattr(training, f"{variant.recipe}_prior") if variant.has_prior else NO_PRIOR
    names = sorted(actions)  # so that the order of the sheet's rows cannot matter
    model = TubeModel(learner, features, proposals, largest_share, prior, foreground)
    model.fit([bags[name] for name in names], [actions[name] for name in names])
    log.info("Chose %s, with held-out accuracy %s.", learner.hyper_, learner.held_out_accuracy_)
    return model
