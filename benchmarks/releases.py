"""How often alignment puts a release in its clip, given a window as far off as a log's.

Usage: python benchmarks/releases.py FOLDER [SPLIT]
"""

import sys
from collections.abc import Iterator

import numpy as np
from scipy.stats import norm
from timing import show_share

from whodunk.basketball.alignment.place import find_releases
from whodunk.basketball.alignment.windows import STEP_S, Window
from whodunk.io.sheets import read_sheets
from whodunk.io.video.read import Video

ROUGH_S, WINDOW_S = 0.9, 3.0  # the standard deviation of the window's middle, and its reach


def errors(folder: str, split: str) -> Iterator[tuple[str, float, float]]:
    sheets, random = read_sheets(folder), np.random.default_rng(0)
    events = sheets.events.merge(sheets.videos[["video", "path", "split"]])
    for event in events[events.split == split].itertuples():
        rough_s = random.normal(event.time_s, ROUGH_S)
        with Video(event.path) as video:
            ends_s = np.clip([rough_s - WINDOW_S, rough_s + WINDOW_S], 0, video.duration_s)
            steps = np.arange(*(ends_s / STEP_S).astype(int))
            window = Window(steps, norm.pdf(steps * STEP_S, rough_s, 1.1) * STEP_S)
            (release,) = find_releases(video, [event.action], [window], 1.0)
        yield event.video, event.time_s - release.time_s, event.time_s - rough_s


def main(folder: str, split: str = "test") -> None:
    videos, *errors_s = zip(*errors(folder, split), strict=True)
    for name, error_s in zip(("whodunk", "the window alone"), np.array(errors_s), strict=True):
        show_share(f"{name}, in its clip", np.abs(error_s + 0.1) <= 0.5, videos)
        print(f"median error {np.median(np.abs(error_s)):.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
