"""Learning to rank the kits of a video, from the mean brightness of whole tracks.

One crop's brightness is mostly that of the floor, the skin and the neighbours. Those change along
a track, so a network that predicts the track's rank from one crop must look at the kit.
"""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.utils.data import Dataset

from whodunk.basketball.identity.networks import KitNetwork
from whodunk.basketball.identity.torsos import in_batches
from whodunk.basketball.identity.training.footage import TrackedTorsos
from whodunk.vision.fit import Schedule, fit
from whodunk.vision.runtime import in_torch

SCHEDULE = Schedule(1500, 6, 4e-3)
ROUNDS = 2  # each but the first ranks the tracks by the network's own tones
A_SIDE = 6  # torsos of each kit in a sample
MIN_TRACKS, MIN_FRAMES = 6, 15  # of a video and of a track
SURE_SHARE = 0.38  # of a video's torsos at each end of the ranking
WRONG_SHARE = 0.03  # of the pairs, as tracks swap players


class Rivals(Dataset):
    """Each sample is [2, A_SIDE, HEIGHT, WIDTH, 3]: dark torsos of a video, and light ones."""

    def __init__(self, videos: Sequence[TrackedTorsos], tones: list[np.ndarray], seed: int) -> None:
        self.seed, self.sides = seed, []
        for video, own in zip(videos, tones, strict=True):
            tracks = pd.Series(own).groupby(video.tracks)
            means = tracks.transform("mean")[tracks.transform("size") >= MIN_FRAMES]
            if means.nunique() >= MIN_TRACKS:
                low, high = means.quantile([SURE_SHARE, 1 - SURE_SHARE])
                self.sides.append((video, means.index[means <= low], means.index[means >= high]))

    def __getitem__(self, index: int) -> tuple[np.ndarray]:
        random = np.random.default_rng([self.seed, index])
        video, *sides = self.sides[random.integers(len(self.sides))]
        torsos = video.inputs[np.array([random.choice(side, A_SIDE) for side in sides])]
        lit = cv2.convertScaleAbs(torsos.reshape(2, -1), alpha=random.uniform(0.7, 1.25))
        return (lit.reshape(torsos.shape)[..., :: random.choice([-1, 1]), :].copy(),)


def train_kits(
    videos: Sequence[TrackedTorsos], seed: int, schedule: Schedule = SCHEDULE
) -> KitNetwork:
    torch.manual_seed(seed)
    network = KitNetwork()
    tones = [video.inputs[:, 9:33, 14:26].mean((1, 2)) @ [0.3, 0.59, 0.11] for video in videos]
    for number in range(ROUNDS):
        if number:
            tones = [in_batches(in_torch(network), video.inputs) for video in videos]
        fit(network, partial(_loss, network), Rivals(videos, tones, 100 * seed + number), schedule)
    return network


def _loss(network: KitNetwork, torsos: Tensor) -> Tensor:
    """RankNet's (Burges et al., 2005), with a floor for wrong pairs."""
    tones = network(torsos.flatten(0, 2)).view(-1, 2, A_SIDE)
    in_order = (tones[:, 1, :, None] - tones[:, 0, None]).sigmoid()
    likelihood = WRONG_SHARE + (1 - 2 * WRONG_SHARE) * in_order
    return 0.002 * tones.square().mean() - likelihood.log().mean()
