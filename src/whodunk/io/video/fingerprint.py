"""Telling whether one video repeats another, however it was encoded, scaled or trimmed.

Thumbnails propose where two videos line up. The videos themselves then confirm it by their motion,
which a copy shares and two plays before one camera do not.
"""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

from whodunk.io.video.read import Frame, Video

# A longer or larger video is sampled only at its key frames and in a few windows.
MAX_DECODED_S, MAX_DECODED_PIXELS = 1200, 1280 * 720 * 30 * 120
WINDOWS, WINDOW_S = 5, 12.0  # a window outlasts the usual distance between key frames
SPACING_S = 1 / 16
THUMBNAIL_PX, DETAIL_PX = 16, 48
MAX_BLACK = 32  # the grey level of a black bar
MOTION_S = 0.4  # motion is the difference between two frames this far apart
MIN_MOTION = 0.25  # its standard deviation in grey levels; less is noise

MAX_DISTANCE = 0.7  # from a thumbnail to its copy, as a share of the motion there
MIN_SIMILARITY = 0.95  # the median correlation of thumbnails that line up
MAX_PROPOSED, MAX_DECODED = 50, 3  # offsets tried on the thumbnails, and on the videos
MIN_OVERLAP_S = 2.0  # or most of a shorter video
PROBES = 8
MIN_CORRELATION = 0.85  # of the motion in a probe


@dataclass(frozen=True)
class Fingerprint:
    path: str | Path
    times_s: np.ndarray  # [N], rising
    thumbnails: np.ndarray  # [N, THUMBNAIL_PX ** 2], grey

    @classmethod
    def of(cls, path: str | Path) -> Self:
        with Video(path) as video:
            found = {frame.time_s: _thumbnail(frame, THUMBNAIL_PX) for frame in _sample(video)}
        times_s = sorted(found)
        return cls(path, np.array(times_s), np.array([found[time_s] for time_s in times_s]))

    def nearest(self, times_s: np.ndarray) -> np.ndarray:
        """The index of the nearest thumbnail to each time."""
        return np.searchsorted((self.times_s[:-1] + self.times_s[1:]) / 2, times_s)

    @cached_property
    def motion(self) -> np.ndarray:
        """Each thumbnail's distance from those before and after it, whichever is less.

        It is 0 where nothing moves, and where they were not sampled.
        """
        vectors, distances = _unit(self.thumbnails), []
        for wanted_s in (self.times_s - MOTION_S, self.times_s + MOTION_S):
            other = self.nearest(wanted_s)
            sampled = np.abs(self.times_s[other] - wanted_s) < MOTION_S / 2
            moves = (self.thumbnails.astype(int) - self.thumbnails[other]).std(1) > MIN_MOTION
            distances.append(np.linalg.norm(vectors - vectors[other], axis=1) * sampled * moves)
        return np.minimum(*distances)


def find_copy(first: Fingerprint, second: Fingerprint) -> float | None:
    """The time in `first` at which `second` starts, if they show the same where they overlap."""
    if np.array_equal(first.thumbnails, second.thumbnails):
        return 0.0  # also where nothing moves
    offsets_s = np.r_[_offsets(first, second), -_offsets(second, first)]
    proposed = itertools.islice(_modes(offsets_s), MAX_PROPOSED)
    likely = (offset_s for offset_s in proposed if _look_alike(first, second, offset_s))
    for offset_s in itertools.islice(likely, MAX_DECODED):
        with Video(first.path) as one, Video(second.path) as other:
            if _move_alike(one, other, offset_s):
                return offset_s
    return None


def _sample(video: Video) -> Iterator[Frame]:
    pixels = video.duration_s * video.fps * video.width * video.height
    if video.duration_s <= MAX_DECODED_S and pixels <= MAX_DECODED_PIXELS:
        yield from _spaced(video.frames(), SPACING_S)
        return
    yield from _spaced(video.keyframes(), 1)
    count = min(WINDOWS, math.ceil(video.duration_s / WINDOW_S))
    for start_s in np.linspace(0, max(0, video.duration_s - WINDOW_S), count):
        yield from _spaced(video.frames(start_s, start_s + WINDOW_S), SPACING_S)


def _spaced(frames: Iterable[Frame], spacing_s: float) -> Iterator[Frame]:
    for _, group in itertools.groupby(frames, lambda frame: frame.time_s // spacing_s):
        yield next(group)


def _thumbnail(frame: Frame, side_px: int) -> np.ndarray:
    """The grey levels of a square, without the black bars that fit a picture to another shape."""
    image = Image.fromarray(frame.rgb(144)).convert("L")
    lit = np.asarray(image) > MAX_BLACK
    (left, right), (top, bottom) = _between_bars(lit.max(0)), _between_bars(lit.max(1))
    box = left, top, right, bottom
    return np.asarray(image.resize((side_px, side_px), Image.Resampling.BILINEAR, box)).ravel()


def _between_bars(lit: np.ndarray) -> tuple[float, float]:
    """The span's edges are left out too, since the bars bleed into them."""
    bar = int(min(lit.argmax(), lit[::-1].argmax()))
    margin = bar + (len(lit) - 2 * bar) / 16
    return margin, len(lit) - margin


def _unit(images: np.ndarray) -> np.ndarray:
    """Vectors whose products are correlations. A flat image gives zeros."""
    vectors = images - images.mean(-1, np.float32, keepdims=True)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1)


def _offsets(first: Fingerprint, second: Fingerprint) -> np.ndarray:
    """One for each frame of `first` that is closer to a frame of `second` than its neighbours."""
    _, queries = np.unique(first.times_s // 0.5, return_index=True)
    moving = np.flatnonzero(second.motion)
    if not len(moving):
        return np.empty(0)
    ours, theirs = _unit(first.thumbnails[queries]), _unit(second.thumbnails[moving])
    batches = np.array_split(ours, math.ceil(len(ours) / 1000))  # to bound the memory
    best = np.concatenate([(batch @ theirs.T).argmax(1) for batch in batches])
    close = np.linalg.norm(ours - theirs[best], axis=1) < MAX_DISTANCE * second.motion[moving[best]]
    return (first.times_s[queries] - second.times_s[moving[best]])[close]


def _modes(offsets_s: np.ndarray) -> Iterator[float]:
    """The middle of each cluster, the largest first."""
    offsets_s = np.sort(offsets_s)
    while len(offsets_s):
        counts = np.searchsorted(offsets_s, offsets_s + 2 * SPACING_S) - np.arange(len(offsets_s))
        middle_s = float(np.median(offsets_s[counts.argmax() :][: counts.max()]))
        yield middle_s
        offsets_s = offsets_s[np.abs(offsets_s - middle_s) > MOTION_S]


def _look_alike(first: Fingerprint, second: Fingerprint, offset_s: float) -> bool:
    """A test of the thumbnails alone, which spares most pairs the decoding."""
    other = second.nearest(first.times_s - offset_s)
    shared = np.abs(first.times_s - offset_s - second.times_s[other]) <= SPACING_S
    ours, theirs = _unit(first.thumbnails[shared]), _unit(second.thumbnails[other[shared]])
    return bool(shared.any() and np.median(np.vecdot(ours, theirs)) >= MIN_SIMILARITY)


def _move_alike(first: Video, second: Video, offset_s: float) -> bool:
    """In half their overlap or more. Two broadcasts that share an advert differ elsewhere."""
    if first.fps > second.fps:  # the faster video has a frame for each of the slower one
        return _move_alike(second, first, -offset_s)
    start_s, end_s = max(0, offset_s), min(first.duration_s, second.duration_s + offset_s)
    if end_s - start_s < min(MIN_OVERLAP_S, 0.8 * first.duration_s, 0.8 * second.duration_s):
        return False
    alike = []
    for time_s in start_s + (np.arange(PROBES) + 0.5) / PROBES * (end_s - start_s - MOTION_S):
        frames = [first.at(time_s), first.at(time_s + MOTION_S)]
        ours, theirs = _motion(frames), _motion([second.at(f.time_s - offset_s) for f in frames])
        if max(ours.std(), theirs.std()) > MIN_MOTION:
            alike.append(bool(_unit(ours) @ _unit(theirs) >= MIN_CORRELATION))
        if alike.count(False) > PROBES / 2:
            return False
    return alike.count(True) >= max(2, alike.count(False))


def _motion(frames: list[Frame]) -> np.ndarray:
    before, after = (_thumbnail(frame, DETAIL_PX).astype(np.float32) for frame in frames)
    return after - before
