"""Self-training: learn from pasted numbers, label real tracks by their votes, and learn again."""

import logging
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, nll_loss, softplus

from whodunk.basketball.identity.networks import NumberNetwork
from whodunk.basketball.identity.numbers import NUMBERS, PRIOR, posterior, vote
from whodunk.basketball.identity.torsos import in_batches
from whodunk.basketball.identity.training.footage import TrackedTorsos
from whodunk.basketball.identity.training.muon import Muon
from whodunk.basketball.identity.training.prints import drawn_print, photographed_print
from whodunk.basketball.identity.training.samples import (
    BLANK,
    UNKNOWN,
    Labelled,
    Samples,
    Shirt,
)
from whodunk.io.cache import cached
from whodunk.vision.fit import Schedule, fit
from whodunk.vision.runtime import in_torch

ROUNDS = Schedule(4000, 64, 4e-3), Schedule(1800, 128, 8e-3, Muon), Schedule(3000, 128, 6e-3, Muon)
PRINTS, SHIRTS, PSEUDO_LABELS = 20_000, 12_000, 60_000
BLANK_SHARE = 0.12
NEAR_S = 0.4  # standard deviation of the frames that label a frame; tracks swap now and then
MIN_CERTAINTY = 0.85  # of a pseudo-label
MAX_BLANK_CERTAINTY = 0.3  # of any number on a torso that serves as blank
MIRRORED_SHARE = 0.3
log = logging.getLogger(__name__)


def train_numbers(
    videos: Sequence[TrackedTorsos],
    photos: Sequence[tuple[np.ndarray, str]],
    checkpoints: Path,
    seed: int,
    workers: int = 0,
    rounds: Sequence[Schedule] = ROUNDS,
) -> NumberNetwork:
    """`photos` are close crops of numbers, each with its number."""
    torch.manual_seed(seed)
    network, random = NumberNetwork(), np.random.default_rng(seed)
    torsos = [torso for video in videos for torso in video.torsos]
    shirts = [s for at in random.permutation(len(torsos))[:SHIRTS] if (s := Shirt.of(torsos[at]))]
    prints, real = _prints(photos, random), None
    for number, schedule in enumerate(rounds):
        if number:
            # Until the last round, half of the games stay unseen, to judge the reader on.
            games = sorted({video.game for video in videos})[
                :: 1 if number == len(rounds) - 1 else 2
            ]
            label = partial(_label, network, videos, games, np.random.default_rng([seed, number]))
            found = cached(checkpoints / f"{number}.npz", label)
            # A mirror spoils any number that the network has missed on a blank torso.
            steps = np.where(found["labels"] == BLANK, -1, 1)
            images = [torsos[at][:, ::by] for at, by in zip(found["torsos"], steps, strict=True)]
            real = Labelled(images, found["labels"])
        log.info("Round %d of %d.", number + 1, len(rounds))
        samples = Samples(shirts, prints, real, 100 * seed + number)
        loss = partial(_loss, network)
        fit(network, loss, samples, schedule, workers, checkpoints / f"{number}.pt")
    return network


def pseudo_labels(probabilities: np.ndarray, times_s: np.ndarray) -> np.ndarray:
    """For each frame of a track, the number on which its neighbours agree, or BLANK."""
    near = np.exp(-np.square((times_s - times_s[:, None]) / NEAR_S) / 2)
    step_s = float(np.median(np.diff(times_s))) if len(times_s) > 1 else 0
    found = posterior(vote(probabilities, step_s, near))
    return np.where(found.max(1) > MIN_CERTAINTY, found.argmax(1), BLANK)


def _label(
    network: NumberNetwork,
    videos: Sequence[TrackedTorsos],
    games: list[str],
    random: np.random.Generator,
) -> dict[str, np.ndarray]:
    """Draws of torsos. A player who is seen often counts only as the root of his frames."""
    labels: list[tuple[str, int]] = []
    run, blank = in_torch(network), list[bool]()
    for video in videos:
        found, certainty = np.full(len(video.tracks), BLANK), np.ones(len(video.tracks))
        if video.game in games:
            read = np.exp(in_batches(run, video.inputs))
            certainty = read.max(1)
            for own in video.tracks == np.unique(video.tracks)[:, None]:
                found[own] = pseudo_labels(read[own], video.times_s[own])
        labels += [(video.game, label) for label in found]
        blank += list((found == BLANK) & (certainty < MAX_BLANK_CERTAINTY))
    counts = Counter(labels)
    weights = np.array([(pair[1] != BLANK) * counts[pair] ** -0.5 for pair in labels])
    log.info("%d of %d torsos are labelled.", np.count_nonzero(weights), len(weights))
    weights *= (1 - MIRRORED_SHARE) / (weights.sum() or 1)
    weights += np.array(blank) * MIRRORED_SHARE / (sum(blank) or 1)
    drawn = random.choice(len(labels), PSEUDO_LABELS, p=weights / weights.sum())
    return {"torsos": drawn, "labels": np.array([labels[at][1] for at in drawn])}


def _prints(photos: Sequence[tuple[np.ndarray, str]], random: np.random.Generator) -> Labelled:
    """A photograph counts as three drawings."""
    drawn = random.choice(len(NUMBERS), PRINTS, p=PRIOR)
    drawn[: round(BLANK_SHARE * PRINTS)] = BLANK
    images = [drawn_print("" if at == BLANK else NUMBERS[at], random) for at in drawn]
    images += 3 * [photographed_print(crop) for crop, _ in photos]
    return Labelled(images, np.array([*drawn, *3 * [NUMBERS.index(n) for _, n in photos]]))


def _loss(network: NumberNetwork, torsos: Tensor, labels: Tensor, places: Tensor) -> Tensor:
    """Only of a pasted number is it known that it is in sight, and where."""
    read, cells = network(torsos)
    legible = cells.logsumexp(1)
    finding = cross_entropy(cells, places, ignore_index=UNKNOWN, reduction="none")
    finding += softplus(legible) * (labels == BLANK) + softplus(-legible) * (places != UNKNOWN)
    return (nll_loss(read, labels, ignore_index=BLANK, reduction="none") + 0.3 * finding).mean()
