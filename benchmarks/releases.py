"""How often a release is placed in its clip, from a time as far off as a log's.

Usage: python benchmarks/releases.py FOLDER [SPLIT]
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import norm
from timing import show_share

from whodunk.basketball.alignment.release import choose_releases
from whodunk.basketball.alignment.windows import STEP_S, Window
from whodunk.basketball.shots.finder import ShotFinder, likeliest
from whodunk.io.sheets import read_sheets
from whodunk.io.video.read import Video
from whodunk.vision.observer import Stretch

ROUGH_S, WINDOW_S = 0.9, 3.0  # the standard deviation of the window's middle, and its reach
DRAWS = 20  # of a rough time, for each shot


def errors(folder: str, split: str) -> Iterator[dict]:
    sheets, random, finder = read_sheets(folder), np.random.default_rng(0), ShotFinder()
    events = sheets.events.merge(sheets.videos[["video", "path", "split"]])
    for event in events[events.split == split].itertuples():
        with Video(event.path) as video:
            start_s = max(event.time_s - random.uniform(2, 5), 0)
            peaks = list(finder.search(Stretch(video, start_s, event.time_s + 4)))
        for rough_s in random.normal(event.time_s, ROUGH_S, DRAWS):
            steps = np.arange(*(np.add(rough_s, [-WINDOW_S, WINDOW_S]) / STEP_S).astype(int))
            window = Window(steps, norm.pdf(steps * STEP_S, rough_s, 1.1) * STEP_S)
            times_s = {
                "with a log": choose_releases([event.action], [window], peaks, 1.0)[0].time_s,
                "--near": getattr(likeliest(peaks, rough_s), "time_s", np.inf),
                "the time alone": rough_s,
            }
            yield {"video": event.video} | {k: event.time_s - t for k, t in times_s.items()}


def main(folder: str, split: str = "test") -> None:
    table = pd.DataFrame(errors(folder, split)).set_index("video")
    for name, error_s in table.items():
        show_share(f"{name}, in its clip", np.abs(error_s + 0.1) <= 0.5, table.index)
        print(f"median error {np.median(np.abs(error_s)):.2f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
