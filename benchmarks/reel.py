"""How far a reel follows the shooter, from his one labelled box at the release.

Labels exist only near the release, so it also saves a strip of close-ups for each play, in which
one can see whether the box stays on him.

Usage: python benchmarks/reel.py FOLDER SPLIT STRIPS_FOLDER
"""

import sys
from pathlib import Path

import cv2
import numpy as np
from timing import show_share

from whodunk.apps.exchange.follow import Follower
from whodunk.apps.exchange.reel import FPS
from whodunk.core.boxes import CORNERS, centres, iou, sizes
from whodunk.io.images import encode
from whodunk.io.sheets import read_sheets
from whodunk.io.video.marks import draw_box
from whodunk.io.video.read import Video
from whodunk.vision.detection.settings import DetectSettings
from whodunk.vision.observer import Stretch

CLOSE_UPS, SIDE_PX = 14, 90


def close_up(image: np.ndarray, box: np.ndarray) -> np.ndarray:
    if np.isnan(box).any():
        return np.zeros((SIDE_PX, SIDE_PX, 3), np.uint8)
    draw_box(image := image.copy(), box, "")
    side = int(1.3 * sizes(box)[1]) + 1
    part = cv2.getRectSubPix(image, (side, side), centres(box).tolist())
    return cv2.resize(part, (SIDE_PX, SIDE_PX), interpolation=cv2.INTER_AREA)


def main(folder: str, split: str, strips: str) -> None:
    sheets, follower = read_sheets(folder), Follower(DetectSettings())
    events = sheets.events.merge(sheets.videos[["video", "path", "split"]])
    frames, moments = [], []
    for event in events[events.split == split].itertuples():
        labels = sheets.boxes[(sheets.boxes.video == event.video) & sheets.boxes.visible]
        gaps_s = (labels.time_s - event.time_s).abs()
        known, others = labels[gaps_s < 0.1], labels[gaps_s.between(0.1, 0.5)]
        if known.empty:
            continue
        with Video(event.path) as video:
            span = max(event.time_s - 3, 0), min(event.time_s + 2, video.duration_s)
            times_s = np.arange(*span, 1 / FPS)
            boxes = follower(Stretch(video, *span), known, times_s)
            shown = np.linspace(0, len(times_s) - 1, CLOSE_UPS).astype(int)
            strip = [close_up(video.at(times_s[n]).rgb(), boxes[n]) for n in shown]
        encode(np.hstack(strip)).tofile(Path(strips, f"{event.Index:03}.jpg"))
        frames += [(event.video, is_boxed) for is_boxed in ~np.isnan(boxes[:, 0])]
        for time_s, truth in zip(others.time_s, others[CORNERS].to_numpy(), strict=True):
            guesses = boxes[np.abs(times_s - time_s).argmin()], known[CORNERS].to_numpy()[0]
            moments.append((event.video, *(iou(np.array(guesses), truth) > 0.5)))
    videos, boxed = zip(*frames, strict=True)
    show_share("frames with a box", boxed, videos)
    videos, followed, still = zip(*moments, strict=True)
    show_share("right box 0.3 s from the release", followed, videos)
    show_share("the same, for a box that stands still", still, videos)


if __name__ == "__main__":
    main(*sys.argv[1:])
