"""Following a clicked person through a clip, also where his track breaks or strays.

In a tangle the tracker often ends one track and starts another on the same person. So a random
walk leaves the release on the clicked track, and may change to an overlapping track in a like kit.
It prefers tracks that are detected, now and further on. The box is the walk's mean.
"""

import numpy as np

from whodunk.core.boxes import clip_to, iou
from whodunk.vision.tracker import RECOLOURING
from whodunk.vision.tracks import Tracks, blend

# Chosen on the training games of benchmarks/annotate.py.
SWITCH = 0.3  # the odds of changing to a track with the very same box and kit
UNDETECTED = 0.1  # added to each score, since a person may be hidden for a while
FORESIGHT = 0.5  # at 1, the walk would leave the actor for any better detected neighbour


def follow(tracks: Tracks, release_s: float, times_s: np.ndarray) -> np.ndarray:
    """[T, K, 4]: the boxes at `times_s` of the person who has each track at the release."""
    seen, boxes, stay = tracks.seen, tracks.boxes.swapaxes(0, 1), np.eye(len(tracks))
    present = seen.takes[:, None] == tracks.takes
    overlaps = iou(boxes[:, :, None], boxes[:, None]) * present[:, :, None] * present[:, None]
    alike = np.exp(-np.abs(tracks.colours[:, None] - tracks.colours).mean(-1) / RECOLOURING)
    odds = np.maximum(SWITCH * overlaps**2 * alike, stay) * (tracks.scores.T[:, None] + UNDETECTED)

    start = np.abs(seen.times_s - release_s).argmin()
    shares = np.tile(stay, (len(seen), 1, 1))
    shares[start + 1 :] = _walk(odds[start + 1 :])
    shares[:start] = _walk(odds[:start][::-1])[::-1]
    followed = np.einsum("tn,nkc->tkc", blend(seen, times_s)[0], shares @ boxes)
    return clip_to(followed, *seen.size)


def _walk(odds: np.ndarray) -> np.ndarray:
    """From the odds [N, K, K] of each step, the chance of each track after it, for each start."""
    steps, ahead = odds.copy(), np.ones(odds.shape[1])
    for at in reversed(range(len(odds))):
        steps[at] *= ahead**FORESIGHT
        ahead = odds[at] @ ahead
        ahead = np.maximum(ahead / ahead.max(initial=0), 1e-100)
    steps /= steps.sum(2, keepdims=True)
    for at in range(1, len(steps)):
        steps[at] = steps[at - 1] @ steps[at]
    return steps
