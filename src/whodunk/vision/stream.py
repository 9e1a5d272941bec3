"""The tracks of a video of any length, a few seconds at a time."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from whodunk.vision.observations import Observations
from whodunk.vision.tracker import Tracker
from whodunk.vision.tracks import Tracks, link_tracks

PART = 90  # frames that count in each part


@dataclass(frozen=True)
class Part:
    tracks: Tracks
    start_s: float  # of the stretch that counts. The frames outside it are only context.
    end_s: float


def link_in_parts(rows: Iterable[Observations], margin: int) -> Iterator[Part]:
    """A person keeps his number from part to part. `margin` counts the frames of context."""
    tracker, held = Tracker(), list[tuple[Observations, np.ndarray]]()
    tracked, size, start_s = (
        ((row, tracker.update(row)) for row in rows),
        PART + 2 * margin,
        -math.inf,
    )
    while held := [*held, *itertools.islice(tracked, size - len(held))]:
        seen, ids = zip(*held, strict=True)
        tracks = link_tracks(Observations.join(seen), np.concatenate(ids))
        end_s = tracks.seen.times_s[-margin] if len(held) == size else math.inf
        yield Part(tracks, start_s, end_s)
        held, start_s = held[PART:] if len(held) == size else [], end_s
