"""How often the shooter's kit and number are given, and right, beside simple baselines.

Usage: python benchmarks/identity.py FOLDER [SPLIT] [CACHE]
FOLDER holds sheets whose events have `kit` and `number`. CACHE keeps what the detector saw.
Each shot is read for the labelled shooter, and for the one that the shipped model chooses.
"""

import sys
import tempfile
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import show_share, timed

from whodunk.basketball.identity.reader import REACH_S, find_person, load_identity_reader
from whodunk.basketball.identity.torsos import crop_torso
from whodunk.basketball.scoreboard.ocr import read_line
from whodunk.basketball.sport import BASKETBALL
from whodunk.core.boxes import CORNERS
from whodunk.core.provenance import digest
from whodunk.grounding.clips import sample_clip
from whodunk.grounding.locator import Locator
from whodunk.io.cache import cached
from whodunk.io.video.read import Video
from whodunk.project.sports import SPORTS
from whodunk.vision.observations import Observations
from whodunk.vision.observer import Stretch
from whodunk.vision.tracks import Tracks, link_tracks


def kit_by_colours(tracks: Tracks, person: int) -> str:
    """Whether the tracker's colour of his box is lighter than the mean of everyone's."""
    lightness = tracks.colours[:, 3]
    mean = np.average(lightness, weights=np.square(tracks.scores).sum(1))
    return "light" if lightness[person] > mean else "dark"


def number_by_ocr(tracks: Tracks, person: int, frames: list[np.ndarray]) -> str:
    """What the scoreboard's recogniser reads most often in the middle of the torso, if twice."""
    rows = np.flatnonzero(tracks.scores[person])
    torsos = (crop_torso(frames[row], tracks.boxes[person, row]) for row in rows)
    texts = Counter(text for torso in torsos if (text := read_line(torso[7:35, 6:34])).isdigit())
    return next((text for text, count in texts.most_common(1) if count > 1), "")


def main(folder: str, split: str = "test", cache: str = "") -> None:
    sheet = partial(pd.read_csv, dtype={"number": str}, keep_default_na=False)
    events = sheet(Path(folder, "events.csv")).merge(sheet(Path(folder, "videos.csv")))
    boxes = pd.read_csv(Path(folder, "boxes.csv")).query("visible == 1")
    cues = {name: cue for sport in SPORTS.values() for name, cue in sport.cues.items()}
    locator, reader = Locator(BASKETBALL.model, cues), load_identity_reader()
    answers, cpu_s = defaultdict(list), []

    def watch(video: Video, time_s: float) -> dict:
        stretch = Stretch(video, max(time_s - REACH_S, 0), time_s + REACH_S)
        return vars(next(locator.observer.watch([stretch])))

    for shot in events[(events.split == split) & (events.kit != "")].itertuples():
        with Video(Path(folder, shot.video)) as video, tempfile.TemporaryDirectory() as scratch:
            file = Path(cache or scratch, f"{digest(repr([shot.video, shot.time_s, REACH_S]))}.npz")
            seen = Observations(**cached(file, partial(watch, video, shot.time_s)))
            frames = [video.at(time_s).rgb() for time_s in seen.times_s]
            clip = sample_clip(video, shot.time_s, locator.clips, 1.0)
        tracks = link_tracks(seen)
        labelled = boxes[(boxes.video == shot.video) & ((boxes.time_s - shot.time_s).abs() < 0.5)]
        chosen = locator(clip, seen[np.abs(seen.times_s - shot.time_s) < 1], shot.time_s).rows
        for name, rows in {"labelled shooter": labelled, "chosen shooter": chosen}.items():
            person = find_person(tracks, rows.time_s.to_numpy(), rows[CORNERS].to_numpy(float))
            if person is None:
                answers[name].append((shot, "", ""))
                continue
            timing = timed(partial(reader, tracks, [person], shot.time_s, frames))
            answers[name].append((shot, timing.result[0].kit, timing.result[0].number()))
            cpu_s.append(timing.cpu_s)
            if rows is labelled:
                number = number_by_ocr(tracks, person, frames) if shot.number else ""
                answers["baselines"].append((shot, kit_by_colours(tracks, person), number))

    for name, given in answers.items():
        table = pd.DataFrame([shot for shot, *_ in given])
        for column, said in zip(
            ("kit", "number"), np.transpose([g[1:] for g in given]), strict=True
        ):
            known = (table[column] != "").to_numpy()
            show_share(f"{name}, {column} given", said[known] != "", table.video[known])
            if (both := known & (said != "")).any():
                right = said[both] == table[column][both]
                show_share(f"{name}, {column} right where given", right, table.video[both])
    print(f"CPU seconds a shot, given tracks and frames: {np.median(cpu_s):.3f} (median)")


if __name__ == "__main__":
    main(*sys.argv[1:])
