"""Person tubes: people detected on a few frames, and linked by the tracker."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from whodunk.core.boxes import area, centres, sizes
from whodunk.io.video.read import Video
from whodunk.tubes.proposals.refine import add_margin
from whodunk.tubes.sample import Sample, spread_evenly
from whodunk.tubes.settings import PersonSettings
from whodunk.vision.observations import COLOUR_DIM, MAX_BALLS, MAX_PEOPLE, Observations
from whodunk.vision.tracker import Tracker
from whodunk.vision.tracks import Tracks, link_tracks

if TYPE_CHECKING:
    from whodunk.vision.detection.detector import Detector

MIN_SCORE = 0.5
WIDEST_GAP = 7  # images from one detection to the next
LOOK_S = 0.2  # the tracker is told that looks are this far apart, so it bridges two misses


def person_tubes(sample: Sample, detector: "Detector", settings: PersonSettings) -> np.ndarray:
    """Boxes [N, T, 4], the most prominent person first.

    The leading quarter come three times: with the margin, with none, and with twice as much,
    since an action may be the body alone or take in a club, a bar or a splash.
    """
    count = len(sample.images)
    keys = spread_evenly(count, max(settings.detections, math.ceil(count / WIDEST_GAP)))
    tracks = _track(_observe(sample, keys, detector))
    boxes = tracks.at(np.interp(range(count), keys, tracks.seen.times_s))[0].swapaxes(0, 1)
    reach = math.ceil(count / len(keys))  # up to the next look, which missed this person
    for tube, scores in zip(boxes, tracks.scores, strict=True):
        found = keys[scores > 0]
        tube[: max(found[0] - reach, 0)] = tube[found[-1] + reach + 1 :] = np.nan
    # A spectator is detected as surely as the actor, but is smaller.
    prominence = tracks.scores.sum(1) * np.nanmean(area(boxes), axis=1) ** 0.25
    boxes = boxes[np.argsort(-prominence, kind="stable")].astype(np.float32)

    leading, others = np.split(boxes, [settings.max_tubes // 4])
    margins = dict.fromkeys([settings.margin, 0, 2 * settings.margin])
    tubes = [add_margin(leading, margin) for margin in margins]
    return np.concatenate([*tubes, add_margin(others, settings.margin)])[: settings.max_tubes]


def _observe(sample: Sample, keys: np.ndarray, detector: "Detector") -> Observations:
    """The people on the images `keys`, seen at the detector's size.

    The camera's motion is left in: it follows the actor, who so stays in place between looks.
    """
    with Video(sample.path) as video:
        pictures = [video.at(time_s).rgb(detector.height) for time_s in sample.times_s[keys]]
    size, looks = np.array(sample.images.shape[2:0:-1]), len(keys)
    scale = np.tile(size / pictures[0].shape[1::-1], 2)
    boxes, scores = np.zeros((looks, MAX_PEOPLE, 4)), np.zeros((looks, MAX_PEOPLE))
    for look, found in enumerate(detector(pictures)):
        sure = np.flatnonzero(found.scores >= MIN_SCORE)[:MAX_PEOPLE]
        boxes[look, : len(sure)] = found.boxes[sure] * scale
        scores[look, : len(sure)] = found.scores[sure]
    return Observations(
        times_s=LOOK_S * np.arange(looks),
        cameras=np.tile(np.eye(3), (looks, 1, 1)),
        takes=np.zeros(looks, int),
        boxes=boxes,
        scores=scores,
        colours=np.zeros((looks, MAX_PEOPLE, COLOUR_DIM)),
        balls=np.zeros((looks, MAX_BALLS, 3)),
        rims=np.zeros((looks, 5)),
        size=size,
        speed=1.0,
    )


def _track(seen: Observations) -> Tracks:
    """The tracker follows a wide square round each person.

    It expects upright players at short steps, and would lose a gymnast, whose box turns from tall
    to wide between two looks. The square keeps its size, and allows a longer step.
    """
    middles, diagonals = centres(seen.boxes), np.linalg.norm(sizes(seen.boxes), axis=-1)[..., None]
    squares = np.concatenate([middles - diagonals, middles + diagonals], axis=-1)
    return link_tracks(seen, Tracker().update(replace(seen, boxes=squares)))
