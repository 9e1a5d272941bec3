"""Whole jobs from start to exit, beside the same jobs in a checkout of an earlier release.

Usage: python benchmarks/beside_release.py CHECKOUT SHOTS FOLDER [JOB...]
SHOTS is a data folder of many short games. FOLDER keeps the rendered footage of the study.
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from study import SIZES, render
from timing import REAL_DATA, Timing, compare, timed

from whodunk.demo.settings import DemoSettings
from whodunk.io.csvfile import read_csv, write_csv

CHECKOUT, SHOTS, FOLDER = (Path(name).resolve() for name in sys.argv[1:4])
FEATURES = {"release": "extract_features", "now": "compute_cues"}  # the last stage of each clip


def whodunk(version: str, *arguments: object, cwd: str | None = None) -> Timing:
    path = {"PYTHONPATH": str(CHECKOUT / "src")} if version == "release" else {}
    command = [sys.executable, "-m", "whodunk", *map(str, arguments)]
    options = {"cwd": cwd, "env": os.environ | path, "capture_output": True, "check": True}
    return timed(partial(subprocess.run, command, **options))


def run_study(version: str, data: Path, *settings: str) -> tuple[Timing, Timing]:
    """To the features, and to the report."""
    with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        run, config = partial(whodunk, version, "run", cwd=scratch), [f"data={data}", *settings]
        first = run("--until", FEATURES[version], "--config", *config)
        rest = run("--config", *config)
    return first, Timing(first.wall_s + rest.wall_s, first.cpu_s + rest.cpu_s)


def compare_studies(name: str, data: Path) -> None:
    timings = (run_study(version, data) for version in FEATURES)
    for part, *pair in zip(("features", "report"), *timings, strict=True):
        compare(f"{name}, to the {part}", *pair)


def sheets_of(name: str, games: int | None = None, joined: bool = False) -> Path:
    """The first games of SHOTS that have one or two clips, or all, or all as one game a split."""
    videos, events = read_csv(SHOTS / "videos.csv"), read_csv(SHOTS / "events.csv")
    videos = videos[videos.video.isin(events.video)]
    if games:
        short = videos[videos.groupby("game").video.transform("size") <= 2]
        videos = short[short.game.isin(short.game.unique()[:games])]
    (folder := FOLDER / name).mkdir(parents=True, exist_ok=True)
    sheets = {"videos": videos.assign(game=videos.split) if joined else videos, "events": events}
    for sheet, rows in (sheets | {"boxes": read_csv(SHOTS / "boxes.csv")}).items():
        rows = rows[rows.video.isin(videos.video)]
        write_csv(rows.assign(video=f"{SHOTS}/" + rows.video), folder / f"{sheet}.csv")
    return folder


def locate() -> None:
    arguments = "locate", REAL_DATA / "plays/videos/phx-mil-1.mp4", "--at", 5
    runs = [[whodunk(version, *arguments) for _ in range(4)] for version in FEATURES]
    compare("locate, best of 4", *(min(each, key=lambda run: run.wall_s) for each in runs))


def twelve() -> None:
    compare_studies("12 short games", sheets_of("twelve", 12))


def shards() -> None:
    """Only up to the features, as the later stages and the search for copies are the same."""
    timings = []
    for data in sheets_of("joined", joined=True), sheets_of("all"):
        with tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
            config = "--config", f"data={data}", "allow_copies=true"
            timings.append(whodunk("now", "run", "--until", FEATURES["now"], *config, cwd=scratch))
    compare("all short games, beside the same clips as two games", *timings)


def study() -> None:
    render(FOLDER / "tenth", DemoSettings(**SIZES["tenth"], height=720, tube_videos=0, timed=True))
    compare_studies("a tenth of the paper's size", FOLDER / "tenth")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (locate, twelve, shards, study)}
    for name in sys.argv[4:] or jobs:
        jobs[name]()
