"""The shots of a video, from the shot network's output for each frame."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from scipy.special import softmax

from whodunk.basketball.classes import SHOTS
from whodunk.basketball.shots.flight import Flight
from whodunk.basketball.shots.network import ACTIONS, REACH, RELEASE, ShotNetwork
from whodunk.basketball.shots.signals import DETECT_EVERY, RATE_HZ, shot_signals
from whodunk.core.progress import progress
from whodunk.io.video.read import Video
from whodunk.io.video.recent import RecentVideo
from whodunk.vision.detection.settings import DetectSettings
from whodunk.vision.frames import frame_step
from whodunk.vision.observations import Observations
from whodunk.vision.observer import Observer, Stretch, load_observer
from whodunk.vision.stream import link_in_parts
from whodunk.vision.tracks import Tracks
from whodunk.vision.weightfile import load_network

SHIPPED_FILE = Path(__file__).with_name("shots.safetensors")
APART_S = 0.9  # between two releases; a tip can follow a miss that soon
PEAK_S = 0.25  # the frames this near to a peak belong to it
PEAK_AREA_S = 0.3  # under the curve of a certain shot, as the network is trained
MIN_CONFIDENCE, MIN_CONFIDENCE_NEAR = 0.35, 0.08  # less will do where a user says there is a shot
BLOCKED = 0.5  # what is left of the confidence where the ball stays away from the rim
NETWORK_SHARE = 0.5  # of the evidence for a class, beside that of the flight
MIN_CERTAINTY = 0.5, 0.6  # of the action and the outcome. Below it they are left unknown.
WITHIN_S = 3.0  # of a rough time
CONTEXT_S = 1.5, 2.2  # before and after a release, to see the set-up and the outcome


@dataclass(frozen=True)
class Shot:
    time_s: float  # of the release
    confidence: float  # that there is a shot, from 0 to 1
    actions: np.ndarray  # the probability of each of SHOTS
    scores: float  # the probability that it goes in
    shows_rim: bool = True
    tracks: Tracks | None = None  # of the seconds round it, as the scan saw them

    @property
    def is_clear(self) -> bool:
        """Enough to list it where no log and no user says that there is a shot."""
        return self.confidence >= MIN_CONFIDENCE and self.shows_rim

    @property
    def action(self) -> str:
        return SHOTS[self.actions.argmax()] if self.actions.max() >= MIN_CERTAINTY[0] else ""

    @property
    def made(self) -> bool | None:
        return self.scores > 0.5 if max(self.scores, 1 - self.scores) >= MIN_CERTAINTY[1] else None


class ShotFinder:
    def __init__(self, network: ShotNetwork | None = None) -> None:
        self.network = (network or load_network(SHIPPED_FILE, "shot finder", ShotNetwork())).cpu()

    @cached_property
    def observer(self) -> Observer:
        """Always as the network was trained, whatever a study detects with."""
        return load_observer(DetectSettings())

    def scan(self, video: Video, recent: RecentVideo | None = None) -> Iterator[Shot]:
        """Every shot, a few seconds after the scan has passed it."""
        rows = self.observer.stream(Stretch(video), DETECT_EVERY, recent)
        total = video.duration_s * video.fps / frame_step(video, 1 / RATE_HZ)
        counted = progress(rows, round(total), "frames watched")
        return (shot for shot in self.peaks(counted) if shot.is_clear)

    def near(
        self,
        video: Video,
        time_s: float,
        within_s: float = WITHIN_S,
        recent: RecentVideo | None = None,
    ) -> Shot | None:
        start_s, end_s = time_s - within_s - CONTEXT_S[0], time_s + within_s + CONTEXT_S[1]
        return likeliest(
            self.search(Stretch(video, max(start_s, 0), end_s), recent), time_s, within_s
        )

    def search(self, part: Stretch, recent: RecentVideo | None = None) -> Iterator[Shot]:
        return self.peaks(self.observer.stream(part, DETECT_EVERY, recent))

    def peaks(self, rows: Iterable[Observations]) -> Iterator[Shot]:
        """The local maxima of the network's curve, also faint ones."""
        for part in link_in_parts(rows, REACH + 10):
            yield from (
                s for s in self._peaks(part.tracks) if part.start_s <= s.time_s < part.end_s
            )

    @torch.inference_mode()
    def _peaks(self, tracks: Tracks) -> Iterator[Shot]:
        times_s, signals = shot_signals(tracks)
        logits = self.network(torch.from_numpy(signals).float()[None])[0]
        curve = logits[..., RELEASE].sigmoid().mean(0).numpy()
        actions = logits[..., ACTIONS].softmax(-1).mean(0).numpy()
        gaps_s = np.abs(times_s[:, None] - times_s) * tracks.seen.speed
        areas = (gaps_s < PEAK_S) @ curve / RATE_HZ
        for frame in np.flatnonzero(
            (areas * (gaps_s < APART_S)).argmax(1) == np.arange(len(areas))
        ):
            weights = (gaps_s[frame] < PEAK_S) * (curve.astype(float) ** 2 + 1e-30)
            weights /= weights.sum()
            sure = min(float(areas[frame]) / PEAK_AREA_S, 1)
            time_s = round(weights @ times_s, 2)
            if sure >= MIN_CONFIDENCE_NEAR / 2 and not (flight := Flight(tracks, time_s)).is_slowed:
                yield self._shot(flight, time_s, sure, weights @ actions)

    def _shot(self, flight: Flight, time_s: float, sure: float, actions: np.ndarray) -> Shot:
        classes, outcome = self.network.classes.numpy(), self.network.outcome.numpy()
        return Shot(
            time_s,
            sure * (BLOCKED if flight.stays_away else 1),
            softmax(flight.class_signs() @ classes + NETWORK_SHARE * np.log(actions + 1e-9)),
            float(softmax(flight.outcome_signs() @ outcome)[1]),
            flight.shows_rim,
            flight.tracks,
        )


def likeliest(shots: Iterable[Shot], time_s: float, within_s: float = WITHIN_S) -> Shot | None:
    """The shot that a rough time means. Between two clear ones, the nearer wins."""
    near = [s for s in shots if abs(s.time_s - time_s) <= within_s + PEAK_S]
    spread_s = 2 / 3 * within_s
    return max(
        (shot for shot in near if shot.confidence >= MIN_CONFIDENCE_NEAR),
        key=lambda shot: (
            shot.confidence * math.exp(-(((shot.time_s - time_s) / spread_s) ** 2) / 2)
        ),
        default=None,
    )
