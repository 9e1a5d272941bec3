"""Training the shot finder on random stretches of videos whose releases are known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import torch
from scipy.optimize import minimize
from scipy.special import log_softmax
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as entropy
from torch.nn.functional import cross_entropy
from torch.utils.data import Dataset

from whodunk.basketball.classes import SHOTS
from whodunk.basketball.shots.flight import Flight
from whodunk.basketball.shots.network import ACTIONS, RELEASE, ShotNetwork
from whodunk.basketball.shots.signals import DETECT_EVERY, shot_signals
from whodunk.vision.fit import Schedule, fit
from whodunk.vision.observations import Observations
from whodunk.vision.tracks import link_tracks

SCHEDULE = Schedule(steps=1000, batch=16, rate=4e-3)
LENGTH = 110  # frames of a sample
SPREAD_S = 0.12  # of the target round a release
VERSIONS = 9  # of each video, all but one with the ball partly hidden
SLOW_MOTION = 1.8, 3.5  # by how much a replay is slowed
CLASS_PRIOR, OUTCOME_PRIOR = 0.2, 0.06  # the pull of the regressions' weights towards 0
REPLAY_SHARE = 0.12  # of the stretches


@dataclass(frozen=True)
class LabelledVideo:
    versions: list[np.ndarray]  # of its signals
    targets: np.ndarray  # [N, 3]: nearness to a release, whether the frame counts, and the action
    classes: list[np.ndarray]  # for each shot: its signs, and then the class
    outcomes: list[np.ndarray]  # likewise, where the outcome is known
    replay: np.ndarray  # its signals in slow motion, in which there is no live shot
    weight: float = 1.0

    @classmethod
    def of(cls, seen: Observations, shots: pd.DataFrame, complete: bool) -> "LabelledVideo":
        """`shots` has time_s, action and made. Unless `complete`, the video may hold others."""
        random = np.random.default_rng(len(seen))
        views = [seen, *(_with_ball_hidden(seen, random) for _ in range(VERSIONS - 1))]
        views[-2:] = [replace(view, rims=0 * view.rims) for view in views[-2:]]
        views[-1] = replace(views[-1], scores=0 * seen.scores)  # the ball alone must do too
        tracks = [link_tracks(as_scanned(view, phase)) for phase, view in enumerate(views)]
        (times_s, *_), versions = zip(*map(shot_signals, tracks), strict=True)
        targets = np.tile([0.0, complete, -1], (len(times_s), 1))
        for time_s, action in zip(shots.time_s, shots.action, strict=True):
            gaps_s = np.abs(times_s - time_s)
            targets[:, 0] += np.exp(-((gaps_s / SPREAD_S) ** 2) / 2)
            targets[gaps_s < 1, 1] = 1
            targets[gaps_s < 0.4, 2] = SHOTS.index(action)
        flights = [(shot, Flight(tracks[0], shot.time_s)) for shot in shots.itertuples()]
        classes = [np.r_[flight.class_signs(), SHOTS.index(s.action)] for s, flight in flights]
        outcomes = [np.r_[f.outcome_signs(), s.made] for s, f in flights if not np.isnan(s.made)]
        slowed = replace(seen, times_s=seen.times_s * random.uniform(*SLOW_MOTION))
        return cls(list(versions), targets, classes, outcomes, shot_signals(link_tracks(slowed))[1])


def as_scanned(seen: Observations, phase: int = 0) -> Observations:
    """With players and the rim only in the frames in which a scan looks for them."""
    looks = (np.arange(len(seen)) + phase)[:, None] % DETECT_EVERY == 0
    return replace(seen, scores=seen.scores * looks, rims=seen.rims * looks)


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
        weights = np.array([video.weight for video in self.videos])
        while sum(map(len, parts)) < LENGTH:
            video = self.videos[random.choice(len(weights), p=weights / weights.sum())]
            signals = video.versions[int(random.integers(len(video.versions)))]
            targets = video.targets
            if random.random() < REPLAY_SHARE:
                signals, targets = video.replay, np.tile([0, 1, -1], (len(video.replay), 1))
            step = np.exp(random.normal(0, 0.1))  # other frame rates
            rows = np.arange(random.uniform(0, 0.6 * len(signals)), len(signals), step).astype(int)
            noisy = signals[rows] * random.normal(1, 0.1, signals.shape[1])
            parts.append(np.c_[noisy, targets[rows]])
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
    _regress(network.classes, [[*row, v.weight] for v in videos for row in v.classes], CLASS_PRIOR)
    _regress(
        network.outcome, [[*row, v.weight] for v in videos for row in v.outcomes], OUTCOME_PRIOR
    )
    return network.eval()


def _regress(weights: Tensor, rows: list[list[float]], prior: float) -> None:
    """Fill `weights` by multinomial logistic regression on rows of signs, label and count."""
    signs, labels, counts = np.hsplit(np.array(rows), [-2, -1])

    def loss(flat: np.ndarray) -> float:
        shares = log_softmax(signs @ flat.reshape(weights.shape), 1)
        return float(
            prior * flat @ flat - (counts * np.take_along_axis(shares, labels.astype(int), 1)).sum()
        )

    weights.copy_(torch.from_numpy(minimize(loss, np.zeros(weights.numel())).x).view_as(weights))
