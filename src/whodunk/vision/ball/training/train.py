"""Self-training: learn from the marks, label the rest of the video, and learn from that too."""

import copy
import logging
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from whodunk.core.progress import progress
from whodunk.io.cache import cached
from whodunk.vision.ball.finder import BallFinder
from whodunk.vision.ball.network import BallNetwork
from whodunk.vision.ball.training.footage import MarkedVideo
from whodunk.vision.ball.training.patches import LABEL, Patches
from whodunk.vision.ball.training.pseudo_labels import STEP, pseudo_label
from whodunk.vision.fit import Schedule, fit, quality_focal_loss
from whodunk.vision.runtime import in_torch


class Round(NamedTuple):
    """Each but the first begins by mining hard negatives: the wrong peaks of the network so far."""

    steps: int
    rate: float
    relabels: bool = False


ROUNDS = (
    *(Round(500, 3e-3), Round(1000, 3e-3), Round(1500, 3e-3)),
    *(Round(2000, 3e-3, relabels=True), Round(3000, 2e-3)),
    *(Round(3000, 2e-3, relabels=True), Round(3000, 1.5e-3), Round(2000, 6e-4)),
)
FRAMES_A_STEP = 5
MARKED_SHARE = 0.2  # of the samples, once there are pseudo-labels
MIN_NEGATIVE_PX = 16  # from the ball
log = logging.getLogger(__name__)


def train_ball(
    videos: Sequence[MarkedVideo],
    checkpoints: Path,
    seed: int,
    workers: int,
    rounds: Sequence[Round] = ROUNDS,
) -> BallNetwork:
    torch.manual_seed(seed)
    network = BallNetwork()
    labels = marks = _as_labels(videos, [video.marks for video in videos], MARKED_SHARE)

    def next_labels(labels: np.ndarray, relabels: bool) -> dict[str, np.ndarray]:
        finder = BallFinder(in_torch(copy.deepcopy(network)))
        if relabels:
            found = [
                pseudo_label(finder, v) for v in progress(videos, len(videos), "videos labelled")
            ]
            labels = np.r_[marks, _as_labels(videos, found, 1 - MARKED_SHARE)]
        return {"labels": _with_hard_negatives(finder, videos, labels)}

    def loss(stacks: Tensor, targets: Tensor) -> Tensor:
        losses = quality_focal_loss(network(stacks.flatten(0, 1)), targets.flatten(0, 1))
        return losses.sum((1, 2)).mean()

    for number, (steps, rate, relabels) in enumerate(rounds):
        if number:
            compute = partial(next_labels, labels, relabels)
            labels = cached(checkpoints / f"{number}.npz", compute)["labels"]
        log.info("Round %d of %d, on %d frames.", number + 1, len(rounds), len(labels))
        patches, schedule = (
            Patches(videos, labels, 100 * seed + number),
            Schedule(steps, FRAMES_A_STEP, rate),
        )
        fit(network, loss, patches, schedule, workers, checkpoints / f"{number}.pt")
    return network


def _as_labels(videos: Sequence[MarkedVideo], found: list[np.ndarray], share: float) -> np.ndarray:
    """A game with many frames counts only as their square root, so that it cannot dominate."""
    rows = np.concatenate(found)
    labels = np.zeros(len(rows), LABEL)
    labels["video"] = np.repeat(range(len(videos)), [len(each) for each in found])
    labels["frame"], labels["ball"], labels["hard"] = rows[:, 0], rows[:, 1:], np.nan
    games = [videos[number].game for number in labels["video"]]
    counts = Counter(games)
    weights = np.array([counts[game] ** -0.5 for game in games])
    labels["weight"] = share * weights / weights.sum()
    return labels


def _with_hard_negatives(
    finder: BallFinder, videos: Sequence[MarkedVideo], labels: np.ndarray
) -> np.ndarray:
    labels = labels.copy()
    for label in progress(labels, len(labels), "frames mined"):
        peaks = finder(*videos[label["video"]].around(label["frame"], STEP))[:, :2]
        wrong = peaks[np.linalg.norm(peaks - label["ball"], axis=1) > MIN_NEGATIVE_PX]
        label["hard"] = np.resize(wrong, label["hard"].shape)
    return labels
