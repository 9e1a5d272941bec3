"""How often the shipped models box the shooter and find the ball, given the release and action.

Usage: python benchmarks/shooter.py FOLDER [SPLIT [CSV]]
FOLDER holds sheets, and perhaps balls.csv. SPLIT is `test` unless given. CSV gets a row a shot.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from timing import show_share

from whodunk.core.boxes import CORNERS, centres, iou
from whodunk.grounding.clips import sample_clip
from whodunk.grounding.locator import Locator
from whodunk.io.csvfile import read_csv, write_csv
from whodunk.io.sheets import Sheets, read_sheets
from whodunk.io.sheets.box_tracks import timed_boxes
from whodunk.io.video.read import Video
from whodunk.locate.actors import chosen_model, load_locator
from whodunk.project.config import Config
from whodunk.vision.cues import CUES, Event
from whodunk.vision.track_table import track_video

LABELLED_S = 0.4  # boxes this near to the release are scored


def score_shots(sheets: Sheets, split: str, locator: Locator) -> Iterator[dict]:
    for row in sheets.videos[sheets.videos.split == split].itertuples():
        boxes = dict(timed_boxes(sheets, row.game, []))[row.video]
        with Video(row.path) as video:
            for event in sheets.events[sheets.events.video == row.video].itertuples():
                truth = boxes[boxes.visible & ((boxes.time_s - event.time_s).abs() < LABELLED_S)]
                about = {"video": row.video, "time_s": event.time_s, "action": event.action}
                yield about | score_shot(locator, video, event.time_s, event.action, truth)


def score_shot(
    locator: Locator, video: Video, time_s: float, action: str, truth: pd.DataFrame
) -> dict:
    clip, times_s = sample_clip(video, time_s, locator.clips), truth.time_s.to_numpy()
    told = action if action in locator.classes else None
    located = locator(clip, locator.watch(video, clip), time_s, told)
    rows, tracks, true = located.rows, located.candidates.tracks, truth[CORNERS].to_numpy()
    if rows.empty:
        return {}
    overlap = iou(np.transpose([np.interp(times_s, rows.time_s, rows[c]) for c in CORNERS]), true)
    everyone, release = tracks.at(times_s)[0], np.abs(times_s - time_s).argmin()
    overlaps = iou(everyone, true[:, None])
    off_centre = np.linalg.norm(centres(everyone[release]) - tracks.seen.size / 2, axis=1)
    chosen = {
        "whodunk": overlap,
        "nearest to the ball": overlaps[:, CUES["ball_raised"](Event(tracks, time_s)).argmax()],
        "most central": overlaps[:, off_centre.argmin()],
        "ceiling": overlaps.max(1),
    }
    return {
        "confidence": rows.confidence.iloc[0],
        **{f"box, {name}": (values > 0.5).mean() for name, values in chosen.items()},
        **{f"person, {name}": float(values[release] > 0.3) for name, values in chosen.items()},
    }


def score_balls(sheets: Sheets, split: str, locator: Locator) -> Iterator[tuple[str, bool]]:
    """Whether `whodunk track` is within 10 pixels at 400 lines, at each mark."""
    marks = read_csv(sheets.folder / "balls.csv").merge(sheets.videos.query("split == @split"))
    for path, own in marks.groupby("path"):
        with Video(path) as video:
            reach = video.height / 40
        span_s = max(own.time_s.min() - 0.7, 0), own.time_s.max() + 0.7
        balls = pd.concat(track_video(path, locator.detect, *span_s)).query("kind == 'ball'")
        for mark in own.itertuples():
            found = balls[(balls.time_s - mark.time_s).abs() < 0.015][CORNERS].to_numpy()
            yield path, (np.linalg.norm(centres(found) - [mark.x, mark.y], axis=1) < reach).any()


def main(folder: str, split: str = "test", table: str = "") -> None:
    sheets, locator = read_sheets(folder), load_locator(chosen_model(None, Config()), Config())
    shots = pd.DataFrame(score_shots(sheets, split, locator)).fillna(0)
    if table:
        write_csv(shots, table)
    at_rim = shots.action.isin(["layup", "dunk"])
    for kind, rows in {"all": shots, "at the rim": shots[at_rim], "others": shots[~at_rim]}.items():
        for measure in shots.columns[shots.columns.str.contains(",")]:
            show_share(f"{kind}: {measure}", rows[measure], rows.video)
    ranked = shots.sort_values("confidence", ascending=False).reset_index()
    surer = ranked[: len(ranked) // 2]
    show_share("the more confident half: box", surer["box, whodunk"], surer.video)
    gaps = (ranked.confidence - ranked["box, whodunk"]).groupby(ranked.index * 4 // len(ranked))
    print(f"calibration error over four equal bins: {gaps.mean().abs().mean():.3f}")
    print(f"mean confidence: {ranked.confidence.mean():.3f}")
    if Path(folder, "balls.csv").exists():
        videos, hits = zip(*score_balls(sheets, split, locator), strict=True)
        show_share("ball", hits, videos)


if __name__ == "__main__":
    main(*sys.argv[1:])
