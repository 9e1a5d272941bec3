"""The track stage: the K people of each clip who may be the actor."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from whodunk.core.boxes import clip_to, sizes, top_centres
from whodunk.io import store
from whodunk.vision.observations import Observations
from whodunk.vision.tracks import Tracks, blend, link_tracks

BALL_BONUS = 2.0  # an actor in the air is often detected less surely than the bench
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Candidates:
    """Each of the K slots is one person throughout. Padding is zero, and false in `mask`."""

    boxes: np.ndarray  # [T, K, 4] in the sampled frames
    scores: np.ndarray  # [T, K] of the detector
    mask: np.ndarray  # [T, K], also false where the person is across a cut or out of the picture
    tracks: Tracks  # of the filled slots


def choose_candidates(seen: Observations, times_s: np.ndarray, slots: int) -> Candidates:
    """The people who are detected best in the frames at `times_s`, or have the ball, best first."""
    tracks = link_tracks(seen)
    weights = blend(seen, np.linspace(times_s[0], times_s[-1], len(seen)))[0].sum(0)
    tracks = tracks[np.argsort(-_priority(tracks) @ weights, kind="stable")[:slots]]
    boxes, present = tracks.at(times_s)
    boxes = clip_to(boxes, *seen.size).astype(np.float32)
    mask, spare = present & (sizes(boxes).min(-1) >= 1), [(0, 0), (0, slots - len(tracks))]
    scores = (blend(seen, times_s)[0] @ tracks.scores.T * mask).astype(np.float32)
    boxes = np.pad(boxes * mask[..., None], [*spare, (0, 0)])
    return Candidates(boxes, np.pad(scores, spare), np.pad(mask, spare), tracks)


def _priority(tracks: Tracks) -> np.ndarray:
    """[K, N]: the detector's score, raised where the ball is at the upper body."""
    boxes, ball = tracks.boxes, tracks.ball
    offsets = (ball[:, :2] - top_centres(boxes)) / np.maximum(sizes(boxes)[..., 1:], 1) - [0, 0.1]
    near = np.exp(-np.square(offsets / 0.5).sum(-1) / 2) * (ball[:, 2] > 0)
    return np.asarray(tracks.scores + BALL_BONUS * near * np.sqrt(tracks.scores))


def read_candidates(detections_path: str | Path, row: int, times_s: np.ndarray) -> Candidates:
    with store.read(detections_path, "detections") as file:
        slots = store.settings_of(file)["detect"]["candidates"]
        return choose_candidates(store.read_record(file[str(row)], Observations), times_s, slots)


def track_clips(frames_path: str | Path, detections_path: str | Path, path: str | Path) -> None:
    with store.read(frames_path, "frames") as frames:
        times_s = frames["times_s"][()]
    with store.read(detections_path, "detections") as file:
        settings = store.settings_of(file)
    shape = *times_s.shape, settings["detect"]["candidates"]
    with store.create(path, "candidates", settings) as file:
        file.create_dataset("boxes", (*shape, 4), np.float32)
        file.create_dataset("scores", shape, np.float32)
        file.create_dataset("mask", shape, bool)
        for row, moments_s in enumerate(times_s):
            found = read_candidates(detections_path, row, moments_s)
            for name in ("boxes", "scores", "mask"):
                file[name][row] = vars(found)[name]
            store.write_record(file.create_group(f"tracks/{row}"), found.tracks)
        counts = file["mask"][()].any(1).sum(-1)
    log.info(
        "%d candidates in %d clips; %d have none.", counts.sum(), len(counts), sum(counts == 0)
    )
