"""The actor's box throughout a play, from boxes at a few of its moments and the tracks."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

from whodunk.core.boxes import CORNERS, centres, iou, sizes
from whodunk.io.sheets.box_tracks import interpolate
from whodunk.vision.detection.settings import DetectSettings
from whodunk.vision.observer import Observer, Stretch
from whodunk.vision.tracks import Tracks, link_tracks

MIN_IOU = 0.3  # of a track with the known boxes
MEMORY_S = 0.25  # a known box counts this long in choosing the track, and in correcting its fit
STEADYING_S = 0.06, 0.15  # standard deviations of the smoothing of a box's place and size
# A lost player is taken up again in a track that goes on soon after, nearby and in his kit.
MAX_LOST_S, MAX_OVERLAP_S = 0.8, 0.25
REACH, RUNNING = 0.4, 1.0  # in his own heights, at once and in a second
MAX_RECOLOURING = 14.0  # 8-bit Lab
MAX_RESIZING = 1.4
# A track that began before his ended may be a double of it. An older one is another player.
MAX_DOUBLE_S, DOUBLE_PENALTY = 1.2, 1.7


class Follower:
    def __init__(self, settings: DetectSettings) -> None:
        self.settings = settings.model_copy(update={"ball": False})

    @cached_property
    def observer(self) -> Observer:
        return Observer(self.settings)

    def __call__(self, stretch: Stretch, known: pd.DataFrame, times_s: np.ndarray) -> np.ndarray:
        """[T, 4] at evenly spaced times. `known` has `time_s`, the corners and `visible`."""
        if not known.visible.any():
            return np.full((len(times_s), 4), np.nan)
        seen = next(self.observer.watch([stretch]), None)
        return follow(link_tracks(seen) if seen else None, known, times_s)


def follow(tracks: Tracks | None, known: pd.DataFrame, times_s: np.ndarray) -> np.ndarray:
    """The known boxes, continued both ways until the player is lost or the camera cuts."""
    given, is_given = interpolate(known, times_s)
    boxes, shown = np.full_like(given, np.nan), known[known.visible]
    if tracks:
        for direction, end_s in ((-1, shown.time_s.min()), (1, shown.time_s.max())):
            beyond = direction * (times_s - end_s) >= 0
            boxes[beyond] = _continued(tracks, shown, end_s, direction, times_s[beyond])
    boxes[is_given] = given[is_given]
    step_s = np.diff(times_s).max(initial=1e-3) * (tracks.seen.speed if tracks else 1)
    # The smoothing fades out towards the known boxes, which stay exactly as they are.
    gaps_s = np.abs(times_s[:, None] - shown.time_s.to_numpy()).min(1, keepdims=True)
    share = np.where(is_given[:, None], 0, np.minimum(gaps_s / MEMORY_S, 1))
    return np.asarray(boxes + share * (_steadied(boxes, step_s) - boxes))


def _continued(
    tracks: Tracks, shown: pd.DataFrame, end_s: float, direction: int, times_s: np.ndarray
) -> np.ndarray:
    """Boxes at `times_s`, after the last known box if `direction` is 1, or before the first."""
    boxes = np.full((len(times_s), 4), np.nan)
    seen, known_s, known = tracks.seen, shown.time_s.to_numpy(), shown[CORNERS].to_numpy()
    # Each track's first and last sighting, on a clock that runs in that direction.
    clock_s = np.where(tracks.scores > 0, direction * seen.times_s, np.nan)
    begins_s, ends_s = np.nanmin(clock_s, 1), np.nanmax(clock_s, 1)
    at_known, present = tracks.at(known_s)
    margin_s = MAX_OVERLAP_S / seen.speed
    present &= (direction * known_s[:, None] > begins_s - margin_s) & (
        direction * known_s[:, None] < ends_s + margin_s
    )
    weights = np.exp(-np.abs(known_s - end_s) * seen.speed / MEMORY_S)
    fits = weights @ (iou(at_known, known[:, None]) * present) / weights.sum()
    if fits.max() < MIN_IOU or not len(times_s):
        return boxes

    everyone, in_take = tracks.at(times_s)
    now_s, frame_s = direction * times_s, np.diff(seen.times_s).max(initial=0)
    person, edge = int(fits.argmax()), np.abs(known_s - end_s).argmin()
    since_s, offset = direction * end_s, known[edge] - at_known[edge, person]
    kit = tracks.colours[person]  # his first, or it would drift through a tangle to another team
    while True:
        # A box starts where the one before it was, and glides onto its own track.
        fading = np.exp(-np.maximum(now_s - since_s, 0) * seen.speed / MEMORY_S)[:, None]
        own = (now_s >= since_s) & (now_s <= ends_s[person] + frame_s) & in_take[:, person]
        boxes[own] = (everyone[:, person] + fading * offset)[own]
        successor = _successor(tracks, person, kit, begins_s, ends_s, direction)
        if successor is None:
            return boxes
        lost_s, since_s = ends_s[person], max(begins_s[successor], ends_s[person])
        hidden = (now_s > lost_s) & (now_s < since_s)
        share = (now_s[hidden, None] - lost_s) / max(since_s - lost_s, 1e-9)
        boxes[hidden] = (1 - share) * everyone[hidden, person] + share * everyone[hidden, successor]
        meeting = tracks.at(np.array([direction * since_s]))[0][0]
        offset = (meeting[person] - meeting[successor]) * (since_s == lost_s)
        person = successor


def _successor(
    tracks: Tracks,
    person: int,
    kit: np.ndarray,
    begins_s: np.ndarray,
    ends_s: np.ndarray,
    direction: int,
) -> int | None:
    """The track in which a person goes on after his own has ended."""
    seen = tracks.seen
    lost_s = (begins_s - ends_s[person]) * seen.speed
    meetings_s = np.maximum(begins_s, ends_s[person])
    rows = np.abs(direction * seen.times_s - meetings_s[:, None]).argmin(1)
    own, theirs = tracks.boxes[person, rows], tracks.boxes[np.arange(len(tracks)), rows]
    heights = np.maximum(sizes(own)[:, 1], 1)
    distances = np.linalg.norm(centres(theirs) - centres(own), axis=1) / heights
    costs = np.array(
        [
            distances / (REACH + RUNNING * np.maximum(lost_s, 0)),
            np.abs(tracks.colours - kit).mean(1) / MAX_RECOLOURING,
            np.abs(np.log(np.maximum(sizes(theirs)[:, 1], 1) / heights)) / np.log(MAX_RESIZING),
        ]
    )
    costs[:2, lost_s < -MAX_OVERLAP_S] *= DOUBLE_PENALTY
    possible = (lost_s > -MAX_DOUBLE_S) & (lost_s < MAX_LOST_S) & (ends_s > ends_s[person])
    possible &= (tracks.takes == tracks.takes[person]) & (costs < 1).all(0)
    return int(np.where(possible, costs.sum(0), np.inf).argmin()) if possible.any() else None


def _steadied(boxes: np.ndarray, step_s: float) -> np.ndarray:
    """Smoothed within each run of boxes. Arms and legs make a box's size flutter."""
    steady, present = boxes.copy(), ~np.isnan(boxes[:, 0])
    for run in np.split(np.arange(len(boxes)), np.flatnonzero(np.diff(present)) + 1):
        middle, size = (
            gaussian_filter1d(values, spread_s / step_s, axis=0, mode="nearest")
            for values, spread_s in zip(
                (centres(boxes[run]), sizes(boxes[run])), STEADYING_S, strict=True
            )
        )
        steady[run] = np.c_[middle - size / 2, middle + size / 2]
    return steady
