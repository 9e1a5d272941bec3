"""The grounding study from aligned 720p footage to its tables, with the full protocol.

Usage: python benchmarks/study.py FOLDER {paper,tenth} {snakemake,whodunk}
FOLDER keeps the rendered footage, which is 5 GB and 25 core-minutes at the paper's size.
"""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
from timing import LAUNCHERS, timed

from whodunk.demo.render import render_game
from whodunk.demo.settings import DemoSettings
from whodunk.demo.sheets import write_demo

SIZES = {
    "paper": {"train_games": 13, "test_games": 6, "train_shots": 746, "test_shots": 398},
    "tenth": {"train_games": 1, "test_games": 1, "train_shots": 75, "test_shots": 40},
}
STAGES = {"footage to features": ["--until", "compute_cues"], "features to tables": []}
LOOK_EVERY_S = 0.25


def render(data: Path, settings: DemoSettings) -> None:
    """As the games have times and no play-by-play, they count as aligned."""
    write_demo(data, settings)
    videos = pd.read_csv(data / "videos.csv").assign(plays="")
    videos.to_csv(data / "videos.csv", index=False)
    events = pd.read_csv(data / "events.csv").assign(play_id="")
    events.to_csv(data / "events.csv", index=False)
    with ProcessPoolExecutor() as cores:
        missing = [(n, data / v) for n, v in enumerate(videos.video) if not (data / v).exists()]
        for game in [cores.submit(render_game, path, n, settings) for n, path in missing]:
            game.result()


def watch(command: list[str], folder: Path) -> pd.DataFrame:
    """Run the workflow, and sample each rule's running time and its jobs' memory."""
    seconds, peaks, seen_at = defaultdict(float), defaultdict(float), time.monotonic()
    with open(folder / "log", "w") as log:
        run = psutil.Popen(command, cwd=folder, stdout=log, stderr=subprocess.STDOUT)
        while run.poll() is None:
            step_s = time.monotonic() - seen_at
            seen_at += step_s
            with suppress(psutil.NoSuchProcess):
                for job in run.children(recursive=True):
                    if script := re.fullmatch(
                        r"\S*python\S* .*\.(\w+)\.py", " ".join(job.cmdline())
                    ):
                        held = sum(p.memory_info().rss for p in [job, *job.children()]) / 1e9
                        seconds[script[1]] += step_s
                        peaks[script[1]] = max(peaks[script[1]], held)
            time.sleep(LOOK_EVERY_S)
    if run.returncode:
        sys.exit((folder / "log").read_text()[-3000:])
    return pd.DataFrame({"seconds of all jobs": seconds, "peak GB": peaks})


def main(folder: str, size: str, launcher: str) -> None:
    data = Path(folder, size).resolve()
    render(data, DemoSettings(**SIZES[size], height=720, tube_videos=0, timed=True))
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for stage, arguments in STAGES.items():
            command = [*LAUNCHERS[launcher], *arguments, "--config", f"data={data}"]
            timing = timed(lambda command=command: watch(command, Path(scratch)))
            print(f"{stage}, {size}, by {launcher}: {timing.wall_s / 60:.1f} min")
            print(timing.result.round(1).to_string(), flush=True)
        shutil.copytree(Path(scratch, "results/tables"), data / "tables", dirs_exist_ok=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
