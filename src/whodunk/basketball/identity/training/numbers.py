"""Self-training: learn from pasted numbers, label real tracks by their votes, and learn again."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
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

ROUNDS = (
    Schedule(4000, 64, 4e-3),
    Schedule(1200, 128, 8e-3, Muon),
    Schedule(1700, 128, 6e-3, Muon),
    Schedule(3000, 128, 4e-3, Muon),
)
PRINTS, SHIRTS, DRAWS = 20_000, 12_000, 60_000
BLANK_SHARE = 0.12  # of the prints
NEAR_S = 0.4  # standard deviation of the frames that label a frame; tracks swap now and then
MIN_CERTAINTY = 0.9  # of a pseudo-label
LEGIBLE = 0.3  # the probability of a number, above which a torso is taken to show it
QUOTA = 12_000  # pseudo-labels, shared out among the numbers by their prior
MIRRORED_SHARE = 0.45  # of the real torsos that are drawn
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
            label = partial(_label, network, videos, np.random.default_rng([seed, number]))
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


def pseudo_labels(read: np.ndarray, times_s: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each frame of a track, the number on which it and its neighbours agree, or BLANK.

    Also gives the votes for that number.
    """
    near = np.exp(-np.square((times_s - times_s[:, None]) / NEAR_S) / 2)
    votes = vote(read, float(np.median(np.diff(times_s))) if len(times_s) > 1 else 0, near)
    found = posterior(votes)
    best = np.arange(len(found)), found.argmax(1)
    agreed = (found[best] > MIN_CERTAINTY) & (read[best] > LEGIBLE)
    return np.where(agreed, best[1], BLANK), votes[best]


def _label(
    network: NumberNetwork, videos: Sequence[TrackedTorsos], random: np.random.Generator
) -> dict[str, np.ndarray]:
    """Draws of labelled torsos, and of blank ones.

    Each number keeps only its surest torsos (Zou et al., 2018). Otherwise the number that the
    network sees in folds and stripes takes over.
    """
    run, parts = in_torch(network), []
    for video in videos:
        read = np.exp(in_batches(run, video.inputs))
        labels, votes = np.full(len(read), BLANK), np.zeros(len(read))
        for own in video.tracks == np.unique(video.tracks)[:, None]:
            labels[own], votes[own] = pseudo_labels(read[own], video.times_s[own])
        columns = {"game": video.game, "label": labels, "votes": votes, "top": read.max(1)}
        parts.append(pd.DataFrame(columns))
    table = pd.concat(parts, ignore_index=True)
    ranks = table.groupby("label").votes.rank(ascending=False)
    kept = table[(table.label != BLANK) & (ranks <= QUOTA * PRIOR[table.label])]
    log.info("%d of %d torsos are labelled.", len(kept), len(table))
    # A player who is seen often counts only as the root of his frames.
    labelled = kept.groupby(["game", "label"]).votes.transform("size") ** -0.5
    blank = pd.Series(1.0, table.index[table.top < LEGIBLE])
    shares = (labelled, 1 - MIRRORED_SHARE), (blank, MIRRORED_SHARE)
    weights = pd.concat([share * part / part.sum() for part, share in shares])
    drawn = random.choice(weights.index, DRAWS, p=weights / weights.sum())
    return {"torsos": drawn, "labels": table.label.to_numpy()[drawn]}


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
