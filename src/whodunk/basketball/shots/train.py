"""Training the shot finder on random stretches of videos whose releases are known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as entropy
from torch.nn.functional import cross_entropy
from torch.utils.data import Dataset

from whodunk.basketball.classes import SHOTS
from whodunk.basketball.shots.network import ACTIONS, RELEASE, ShotNetwork
from whodunk.basketball.shots.outcome import fit_outcome, outcome_signs
from whodunk.basketball.shots.signals import shot_signals
from whodunk.vision.fit import Schedule, fit
from whodunk.vision.observations import Observations
from whodunk.vision.tracker import Tracker
from whodunk.vision.tracks import link_tracks

SCHEDULE = Schedule(steps=1000, batch=16, rate=4e-3)
LENGTH = 110  # frames of a sample
SPREAD_S = 0.12  # of the target round a release
VERSIONS = 8  # of each video, all but one with the ball partly hidden


@dataclass(frozen=True)
class LabelledVideo:
    versions: list[np.ndarray]  # of its signals
    targets: np.ndarray  # [N, 3]: nearness to a release, whether the frame counts, and the action
    outcomes: list[np.ndarray]  # for each shot whose outcome is known: its signs, and then made

    @classmethod
    def of(cls, seen: Observations, shots: pd.DataFrame, complete: bool) -> "LabelledVideo":
        """`shots` has time_s, action and made. Unless `complete`, the video may hold others."""
        random, ids = np.random.default_rng(len(seen)), Tracker().update(seen)
        views = [seen, *(_with_ball_hidden(seen, random) for _ in range(VERSIONS - 1))]
        targets = np.tile([0.0, complete, -1], (len(seen), 1))
        for time_s, action in zip(shots.time_s, shots.action, strict=True):
            gaps_s = np.abs(seen.times_s - time_s)
            targets[:, 0] += np.exp(-((gaps_s / SPREAD_S) ** 2) / 2)
            targets[gaps_s < 1, 1] = 1
            targets[gaps_s < 0.4, 2] = SHOTS.index(action)
        tracks, known = [link_tracks(view, ids) for view in views], shots.dropna(subset="made")
        outcomes = [np.r_[outcome_signs(tracks[0], s.time_s), s.made] for s in known.itertuples()]
        return cls(list(map(shot_signals, tracks)), targets, outcomes)


def _with_ball_hidden(seen: Observations, random: np.random.Generator) -> Observations:
    """The ball finder has learnt these videos, and loses the ball more often in new ones."""
    runs = np.cumsum(random.random(len(seen)) < 0.2)
    balls = seen.balls.copy()
    balls[(random.random(runs[-1] + 1) < random.uniform(0, 0.35))[runs], 0, 2] *= 0.05
    balls[..., 2] *= np.exp(random.normal(-0.15, 0.25, balls.shape[:2]))
    return replace(seen, balls=balls)


@dataclass(frozen=True)
class Stretches(Dataset):
    """Cut at random and joined, so that nothing is learnt from a shot's place in its file."""

    videos: Sequence[LabelledVideo]
    seed: int

    def __getitem__(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        random, parts = np.random.default_rng([self.seed, index]), list[np.ndarray]()
        while sum(map(len, parts)) < LENGTH:
            video = self.videos[int(random.integers(len(self.videos)))]
            signals = video.versions[int(random.integers(len(video.versions)))]
            step = np.exp(random.normal(0, 0.1))  # other frame rates
            rows = np.arange(random.uniform(0, 0.6 * len(signals)), len(signals), step).astype(int)
            noisy = signals[rows] * random.normal(1, 0.1, signals.shape[1])
            parts.append(np.c_[noisy, video.targets[rows]])
        joined = np.concatenate(parts)[:LENGTH].astype(np.float32)
        joined[random.integers(30, 3 * LENGTH) :] = 0  # the end of a file
        return joined[:, :-3], joined[:, -3:]


def train_shots(
    videos: Sequence[LabelledVideo], seed: int, schedule: Schedule = SCHEDULE
) -> ShotNetwork:
    torch.manual_seed(seed)
    network = ShotNetwork()

    def loss(signals: Tensor, targets: Tensor) -> Tensor:
        logits = network(signals)
        near, counts, action = targets[:, None].expand(*logits.shape[:3], -1).unbind(-1)
        release = entropy(logits[..., RELEASE], near, reduction="none")
        actions = logits[..., ACTIONS].movedim(-1, 1)
        named = cross_entropy(actions, action.long(), ignore_index=-1, reduction="none")
        return (counts * (release + 0.15 * named)).sum(-1).mean()

    fit(network, loss, Stretches(videos, seed), schedule)
    outcomes = np.array([row for video in videos for row in video.outcomes])
    network.outcome.copy_(torch.from_numpy(fit_outcome(outcomes[:, :-1], outcomes[:, -1])))
    return network.eval()
