"""Person tubes: people detected on a few frames, linked over time, with the gaps bridged."""

import math
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from whodunk.core.boxes import area
from whodunk.io.video.read import Video
from whodunk.tubes.motion import optical_flow
from whodunk.tubes.proposals.linking import Track, link
from whodunk.tubes.proposals.refine import add_margin, smooth
from whodunk.tubes.sample import Sample, spread_evenly
from whodunk.tubes.settings import PersonSettings

if TYPE_CHECKING:
    from whodunk.vision.detection.detector import Detector

MIN_SCORE = 0.2
MAX_PEOPLE = 25  # on a frame
WIDEST_GAP = 7  # images from one detection to the next; over more, the flow drifts off
SMOOTHING = 0.6  # standard deviation, in images


def person_tubes(sample: Sample, detector: "Detector", settings: PersonSettings) -> np.ndarray:
    """Boxes [N, T, 4], the most prominent person first.

    The leading quarter come three times: with the margin, with none, and with twice as much,
    since an action may be the body alone or take in a club, a bar or a splash.
    """
    count = len(sample.images)
    keys = spread_evenly(count, max(settings.detections, math.ceil(count / WIDEST_GAP)))
    found = link(*_detect(sample, keys, detector), optical_flow(sample.images))
    tracks = sorted(islice(found, settings.max_tubes + MAX_PEOPLE), key=_prominence, reverse=True)

    boxes = np.full((len(tracks), count, 4), np.nan, np.float32)
    reach = math.ceil(count / len(keys))  # up to the next look, which missed this person
    for tube, track in zip(boxes, tracks, strict=True):
        span = slice(max(track.first - reach, 0), track.last + reach + 1)
        tube[span] = track.boxes[span]
    boxes = smooth(boxes, SMOOTHING)

    leading, others = np.split(boxes, [settings.max_tubes // 4])
    margins = dict.fromkeys([settings.margin, 0, 2 * settings.margin])
    tubes = [add_margin(leading, margin) for margin in margins]
    return np.concatenate([*tubes, add_margin(others, settings.margin)])[: settings.max_tubes]


def _detect(
    sample: Sample, keys: np.ndarray, detector: "Detector"
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The image, box and score of each person on the images `keys`, seen at the detector's size."""
    with Video(sample.path) as video:
        pictures = [video.at(time_s).rgb(detector.height) for time_s in sample.times_s[keys]]
    scale = np.tile(np.divide(sample.images.shape[2:0:-1], pictures[0].shape[1::-1]), 2)
    people = []
    for key, found in zip(keys, detector(pictures), strict=True):
        sure = np.flatnonzero(found.scores >= MIN_SCORE)[:MAX_PEOPLE]
        people.append((np.full(len(sure), key), found.boxes[sure] * scale, found.scores[sure]))
    times, boxes, scores = map(np.concatenate, zip(*people, strict=True))
    return times, boxes, scores


def _prominence(track: Track) -> float:
    """A spectator is detected as surely as the actor, but is smaller."""
    return float(track.value * area(track.boxes[track.first : track.last + 1]).mean() ** 0.25)
