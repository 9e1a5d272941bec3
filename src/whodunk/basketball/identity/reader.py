"""Reading the kit and the number of tracked players from the frames round a moment."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from whodunk.basketball.identity.numbers import vote
from whodunk.basketball.identity.reading import Reading
from whodunk.basketball.identity.torsos import crop_torso, in_batches
from whodunk.core.boxes import iou
from whodunk.io.video.read import Video
from whodunk.vision.runtime import Run, has_gpu, in_openvino, in_torch
from whodunk.vision.tracks import Tracks, blend

KITS_FILE, NUMBERS_FILE = (
    Path(__file__).with_name(f"{n}.safetensors") for n in ("kits", "numbers")
)
KITS_KIND, NUMBERS_KIND = "kit rater", "number reader"
REACH_S = 3.0  # of track, before and after the moment
SAME_PERSON_IOU = 0.3
MIN_SCORE = 0.15  # of a detection whose crop is read
# Everyone else is looked at in a few frames, to learn the two kits.
CROWD_FRAMES, CROWD_SCORE, MIN_CROWD = 8, 0.4, 3
MIN_CONTRAST = 2.5  # in tone, below which the kits are too alike for full trust
KIT_SLOPE, MAX_KIT_LOG_ODDS = 5.0, 4.0
KIT_NEAR_S, NUMBER_NEAR_S = 0.5, 2.5  # further from the moment, the track may be another player's

Frames = Video | Sequence[np.ndarray] | Mapping[int, np.ndarray]


@dataclass(frozen=True)
class IdentityReader:
    kits: Run
    numbers: Run

    def __call__(
        self, tracks: Tracks, people: Iterable[int], time_s: float, frames: Frames
    ) -> list[Reading]:
        """A reading for each of `people`, which are places in `tracks`, as they are at `time_s`.

        `tracks` should hold the other players too. `frames` is the video, or its RGB frames by row
        of `tracks.seen`, at any size. Only rows within REACH_S are used.
        """
        people, seen = list(people), tracks.seen
        if not people:
            return []
        lags_s = seen.play_s - time_s * seen.speed
        near = (np.abs(lags_s) <= REACH_S) & seen.scores.any(1)  # a scan passes over some frames
        followed = (tracks.scores > MIN_SCORE) & near & np.isin(range(len(tracks)), people)[:, None]
        crowd = _crowd(tracks, near & (seen.takes == seen.takes[np.abs(lags_s).argmin()]))
        rows, who = np.nonzero((followed | crowd).T)
        torsos = _torsos(tracks, rows, who, frames)
        tones, others = in_batches(self.kits, torsos), crowd[who, rows]
        sides = _sides(tones, tones[others], others.sum() / max(len(set(rows[others])), 1))
        steps_s = np.ones(len(seen))
        if near.sum() > 1:
            steps_s[near] = np.gradient(lags_s[near])
        readings = []
        for person in people:
            own = followed[who, rows] & (who == person)
            at, scores = rows[own], tracks.scores[person, rows[own]]
            weights = scores * _falloff(lags_s[at] / KIT_NEAR_S) ** 2
            side = weights @ sides[own] / (weights.sum() + 0.1)
            # A frame in the other kit shows a rival, who has taken the track or hides the player.
            trust = _falloff(lags_s[at] / NUMBER_NEAR_S) * (1 + side * sides[own]).clip(0, 1)
            votes = vote(np.exp(in_batches(self.numbers, torsos[own])), steps_s[at], trust)
            light = np.clip(KIT_SLOPE * side, -MAX_KIT_LOG_ODDS, MAX_KIT_LOG_ODDS)
            readings.append(Reading(float(light), votes))
        return readings


@cache
def load_identity_reader() -> IdentityReader:
    files = (KITS_FILE, KITS_KIND), (NUMBERS_FILE, NUMBERS_KIND)
    if not has_gpu():
        return IdentityReader(*(in_openvino(f.with_suffix(".onnx"), f, kind) for f, kind in files))
    from whodunk.basketball.identity.networks import KitNetwork, NumberNetwork
    from whodunk.vision.weightfile import load_network

    kits, numbers = load_network(*files[0], KitNetwork()), load_network(*files[1], NumberNetwork())
    return IdentityReader(in_torch(kits), in_torch(numbers))


def find_person(tracks: Tracks, times_s: np.ndarray, boxes: np.ndarray) -> int | None:
    """The place in `tracks` of the person who has these boxes [T, 4] at these times, if any."""
    if not len(tracks) or not len(times_s):
        return None
    own, present = tracks.at(times_s)
    detected = blend(tracks.seen, times_s)[0] @ (tracks.scores > 0).T
    overlaps = iou(own, boxes[:, None]) * present
    best = int((overlaps * (1 + detected)).sum(0).argmax())  # a lost track's box lingers
    return best if overlaps[:, best].max() > SAME_PERSON_IOU else None


def _crowd(tracks: Tracks, usable: np.ndarray) -> np.ndarray:
    """[K, N]: the sure detections in a few of the usable frames, evenly spread."""
    rows, chosen = np.flatnonzero(usable), np.zeros_like(usable)
    chosen[rows[:: max(len(rows) // CROWD_FRAMES, 1)]] = True
    return np.asarray((tracks.scores > CROWD_SCORE) & chosen)


def _torsos(tracks: Tracks, rows: np.ndarray, people: np.ndarray, frames: Frames) -> np.ndarray:
    torsos, seen = [], tracks.seen
    for row in np.unique(rows):
        image = frames.at(seen.times_s[row]).rgb() if isinstance(frames, Video) else frames[row]
        boxes = tracks.boxes[people[rows == row], row] * len(image) / seen.size[1]
        torsos += [crop_torso(image, box) for box in boxes]
    return np.array(torsos)


def _sides(tones: np.ndarray, crowd: np.ndarray, people_per_frame: float) -> np.ndarray:
    """About -1 for the darker kit and 1 for the lighter. A player on his own has neither."""
    if people_per_frame < MIN_CROWD:
        return np.zeros(len(tones))
    dark, light = np.percentile(crowd, [20, 80])
    return np.asarray((2 * tones - dark - light) / max(light - dark, MIN_CONTRAST)).clip(-1.5, 1.5)


def _falloff(x: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (1 + np.square(x)))
