"""How well the shot finder finds releases, with no time and with a rough one.

Usage: python benchmarks/shots.py FOLDER [SPLIT]
FOLDER holds sheets whose events have `made` and whose videos have `complete`, and no-shots.csv.
Each video is trimmed at random, so that a shot's place in its file says nothing.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from timing import show_share

from whodunk.basketball.shots.finder import Shot, ShotFinder, likeliest
from whodunk.io.csvfile import read_csv
from whodunk.io.video.read import Video
from whodunk.vision.observer import Stretch

MATCH_S = 0.5
ROUGH_S, DRAWS = 0.9, 20  # the standard deviation of a rough time, and the number tried for a shot


class Tally:
    def __init__(self) -> None:
        self.hits: dict[str, list[tuple[str, float]]] = defaultdict(list)
        self.random = np.random.default_rng(0)

    def add(self, video: str, peaks: list[Shot], truth: pd.DataFrame, complete: bool) -> None:
        def note(measure: str, hit: float) -> None:
            self.hits[measure].append((video, hit))

        found = [shot for shot in peaks if shot.is_clear]
        for shot in found if complete else []:
            note("precision", ((truth.time_s - shot.time_s).abs() <= MATCH_S).any())
        for true in truth.itertuples():
            match = next((s for s in found if abs(s.time_s - true.time_s) <= MATCH_S), None)
            note("recall", bool(match))
            rough_s = self.random.normal(true.time_s, ROUGH_S, DRAWS)
            placed_s = np.array([getattr(likeliest(peaks, t), "time_s", np.inf) for t in rough_s])
            for name, times_s in {"near": placed_s, "the rough time alone": rough_s}.items():
                note(f"in its clip, {name}", np.mean(np.abs(true.time_s - times_s + 0.1) <= 0.5))
            if match:
                note("error in seconds", abs(match.time_s - true.time_s))
                outcome = None if np.isnan(true.made) else bool(true.made)
                for name, given, right in (
                    ("action", match.action or None, true.action),
                    ("outcome", match.made, outcome),
                ):
                    if right is not None:
                        note(f"{name} given", given is not None)
                    if right is not None and given is not None:
                        note(f"{name} right where given", given == right)

    def show(self) -> None:
        for measure, rows in sorted(self.hits.items()):
            videos, hits = zip(*rows, strict=True)
            show_share(measure, hits, videos)


def main(folder: str, split: str = "test") -> None:
    videos = pd.concat(read_csv(Path(folder, name)) for name in ("videos.csv", "no-shots.csv"))
    events, finder, tally = read_csv(Path(folder, "events.csv")), ShotFinder(), Tally()
    for row in videos[videos.split == split].itertuples():
        truth = events[events.video == row.video]
        start_s = tally.random.uniform(0, max(truth.time_s.min() - 1, 0) if len(truth) else 0)
        with Video(Path(folder, row.video)) as video:
            peaks = list(finder.search(Stretch(video, start_s)))
        tally.add(row.video, peaks, truth, row.complete != 0)
    tally.show()
    print(f"the commonest action: {events.action.value_counts(normalize=True).max():.2f}")
    print(f"the commonest outcome: {events.made.value_counts(normalize=True).max():.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
