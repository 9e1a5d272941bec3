"""The tracks of a video of any length, as rows for each of its frames."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.core.boxes import CORNERS, clip_to, sizes
from whodunk.errors import UserError
from whodunk.io.video.read import SLACK_S, Video
from whodunk.vision.detection.settings import DetectSettings
from whodunk.vision.observer import Observer, Stretch
from whodunk.vision.stream import link_in_parts
from whodunk.vision.tracker import MIN_START_SCORE
from whodunk.vision.tracks import Tracks, blend

COLUMNS = ["time_s", "kind", "track", *CORNERS, "score"]
MARGIN = 20  # frames of context, which bridge a gap in a track
MIN_TOTAL_SCORE = 1.0  # over a track's detections; one that has less is a flicker
MIN_RELATIVE_SCORE = 0.5  # of the best track's; fainter ones are mostly doubles and the bench
MIN_RIM_SCORE = 0.3
BALL_SIZE = 0.125  # of a player's height, as the ball finder gives only a centre


def track_video(
    path: str | Path, settings: DetectSettings, start_s: float = 0, end_s: float = math.inf
) -> Iterator[pd.DataFrame]:
    """Rows of `COLUMNS`, a few seconds at a time."""
    with Video(path) as video:
        frames_s = video.frame_times()
        frames_s = frames_s[(frames_s >= start_s - SLACK_S) & (frames_s < end_s - SLACK_S)]
        if not len(frames_s):
            raise UserError(
                f"{path} lasts {video.duration_s:.2f} s, and has no frame between the start and "
                "the end. Give other times."
            )
        stream = Observer(settings).stream(Stretch(video, start_s, end_s))
        for part in link_in_parts(stream, MARGIN):
            yield _rows(part.tracks, frames_s[(frames_s >= part.start_s) & (frames_s < part.end_s)])


def _rows(tracks: Tracks, times_s: np.ndarray) -> pd.DataFrame:
    seen = tracks.seen
    # In a stretch of a frame or two, nobody can gather the whole total.
    tracks = tracks[tracks.scores.sum(1) >= min(MIN_TOTAL_SCORE, MIN_START_SCORE * len(seen))]
    means = tracks.scores.sum(1) / (tracks.scores > 0).sum(1)
    tracks = tracks[means >= MIN_RELATIVE_SCORE * means.max(initial=0)]
    weights, nearest = blend(seen, times_s)
    found = tracks.scores > 0
    lasting = (found.cumsum(1) > 0) & (found[:, ::-1].cumsum(1)[:, ::-1] > 0)
    people = np.dstack([tracks.at(times_s)[0], weights @ tracks.scores.T])

    def between_sightings(values: np.ndarray, sighted: np.ndarray) -> np.ndarray:
        own = weights * sighted
        return (own @ values / np.maximum(own.sum(1, keepdims=True), 1e-9))[:, None]

    heights = sizes(tracks.boxes)[..., 1][found]
    radius = BALL_SIZE / 2 * (np.median(heights) if len(heights) else seen.size[1] / 5)
    balls = np.c_[tracks.ball[:, :2] - radius, tracks.ball[:, :2] + radius, tracks.ball[:, 2]]
    has_ball, has_rim = balls[:, 4] > 0, seen.rims[:, 4] > MIN_RIM_SCORE
    kinds = {
        "player": (people, lasting.T[nearest], tracks.ids + 1),
        "ball": (between_sightings(balls, has_ball), has_ball[nearest, None], np.zeros(1, int)),
        "rim": (between_sightings(seen.rims, has_rim), has_rim[nearest, None], np.zeros(1, int)),
    }
    parts = []
    for kind, (values, shown, ids) in kinds.items():
        boxes = clip_to(values[..., :4], *seen.size).round(1)
        frames, slots = np.nonzero(shown & (sizes(boxes).min(-1) >= 1))
        columns = times_s[frames].round(4), kind, ids[slots], *boxes[frames, slots].T
        scores = values[frames, slots, 4].round(3)
        parts.append(pd.DataFrame(dict(zip(COLUMNS, [*columns, scores], strict=True))))
    return pd.concat(parts).sort_values("time_s", kind="stable")
