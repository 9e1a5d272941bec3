"""Tube proposals: seconds a video, beside the same method on every frame at a plain size.

python benchmarks/proposals.py [FOLDER_WITH_SHEETS]
"""

import logging
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import REAL_DATA, compare, timed

from whodunk.core.boxes import CORNERS, iou
from whodunk.demo.render import render_drills
from whodunk.demo.settings import DemoSettings
from whodunk.demo.sheets import write_demo
from whodunk.io.sheets import Sheets, read_sheets
from whodunk.io.video.read import Video
from whodunk.tubes.propose import propose_each
from whodunk.tubes.settings import METHODS, TubeSettings

EVERY_FRAME = {"frame_step": 1, "size_px": 480}
PLAIN = TubeSettings(
    hvc=EVERY_FRAME,
    atm=EVERY_FRAME,
    adt=EVERY_FRAME,
    person={"frame_step": 1, "detections": 128, "detector_height": 540},
)


def load_sheets(scratch: Path) -> Sheets:
    folder = Path(sys.argv[1]) if sys.argv[1:] else REAL_DATA / "ucf-sports"
    if sys.argv[1:] or folder.is_dir():
        return read_sheets(folder)
    write_demo(scratch, DemoSettings())
    sheets = read_sheets(scratch)
    render_drills(list(sheets.videos.query("action != ''").path), DemoSettings())
    return sheets


def print_chance(videos: pd.DataFrame, boxes: pd.DataFrame) -> None:
    """The best-tube IoU that the count alone buys: random boxes that stand still."""
    rng, rows = np.random.default_rng(0), []
    for (path, action, _), truth in boxes.merge(videos, on="video").groupby(
        ["path", "action", "actor"]
    ):
        with Video(path) as video:
            corners = np.sort(rng.random((2000, 2, 2)), axis=1) * (video.width, video.height)
        overlaps = iou(corners.reshape(-1, 1, 4), truth[CORNERS].to_numpy()).mean(axis=1)
        rows.append({"action": action} | {n: overlaps[:n].max() for n in (20, 400, 2000)})
    if rows:
        means = pd.DataFrame(rows).groupby("action").mean().mean().round(2)
        print(f"best-tube IoU of random still boxes, by their number: {means.to_dict()}")


def frame_count(path: str) -> int:
    with Video(path) as video:
        return len(video.frame_times())


def main(scratch: Path) -> None:
    sheets = load_sheets(scratch)
    videos = sheets.videos.query("action != ''")
    print_chance(videos, sheets.boxes)
    paths = list(videos.groupby("action").path.last())
    shortest = min(paths, key=frame_count)
    for method in METHODS:
        # The first video pays for imports and compiling, and is not counted.
        ours = propose_each([shortest, *paths], method, TubeSettings())
        next(ours)
        each = {path: timed(partial(next, ours)) for path in paths}
        wall_s = [timing.wall_s for timing in each.values()]
        cpu_s = [timing.cpu_s for timing in each.values()]
        print(
            f"{method}, {len(paths)} videos: {sum(wall_s) / len(paths):.2f} s a video "
            f"(most {max(wall_s):.2f}), CPU {sum(cpu_s) / len(paths):.2f} s (most {max(cpu_s):.2f})"
        )
        baseline = timed(partial(next, propose_each([shortest], method, PLAIN)))
        counts = f"{len(baseline.result)} and {len(each[shortest].result)} tubes."
        compare(f"{method}, {frame_count(shortest)} frames", baseline, each[shortest], counts)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
