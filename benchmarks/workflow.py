"""What the workflow itself costs, beside Snakemake on a one-rule Snakefile.

None of these commands opens footage or features, so empty files stand in for them.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from timing import LAUNCHERS, WHODUNK, Timing, timed

from whodunk.io.table import Table

TABLE = "results/tables/table3.tex"
PAPER_GAMES, SEASON_GAMES, BOXES = 19, 1230, 4500
REPEATS = 5


def write_project(folder: Path, games: int) -> None:
    """A game is a video with an ESPN id. The first 19 have the paper's number of boxes."""
    folder.mkdir()
    videos = [(f"{n}.mp4", "train" if n % 3 else "test", 400_000_000 + n) for n in range(games)]
    boxes = [(f"{n % PAPER_GAMES}.mp4", n / 10, 10, 10, 50, 90) for n in range(BOXES)]
    for size, (name, *_) in enumerate(videos):
        (folder / name).write_bytes(bytes(size))
    for name, rows, columns in [
        ("videos", videos, ["video", "split", "plays"]),
        ("boxes", boxes, ["video", "time_s", "x1", "y1", "x2", "y2"]),
    ]:
        pd.DataFrame(rows, columns=columns).to_csv(folder / f"{name}.csv", index=False)
    (folder / "config.yaml").write_text("data: .\nplays: {saved: espn}\n")


def pretend_finished() -> None:
    for line in run([WHODUNK, "run", "--summary"]).splitlines():
        if line.startswith("results/"):
            output = Path(line.split("\t")[0])
            output.parent.mkdir(parents=True, exist_ok=True)
            output.touch() if output.suffix else output.mkdir(exist_ok=True)
    Table(pd.DataFrame([[0.5] * 15] * 6), "Accuracy").save("results/scores/table3.json")
    run([WHODUNK, "run", "--touch", "--forceall"])


def run(command: list[str], expected: str = "") -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    if done.returncode or expected not in done.stdout + done.stderr:
        sys.exit(f"{command} did not do its job:\n{done.stderr[-2000:]}")
    return done.stdout


def measure(command: list[str], expected: str, repeats: int = REPEATS, remove: str = "") -> Timing:
    timings = []
    for _ in range(repeats):
        if remove:
            os.remove(remove)
        timings.append(timed(lambda: run(command, expected)))
    return Timing(*(statistics.median(getattr(t, k) for t in timings) for k in ("wall_s", "cpu_s")))


def show(what: str, timing: Timing, limit_s: float | None = None) -> None:
    limit = f", limit {limit_s:g} s" if limit_s else ""
    print(f"{what}: {timing.wall_s:.2f} s ({timing.cpu_s:.2f} s of CPU){limit}", flush=True)


def main(top: Path) -> None:
    os.chdir(top)
    Path("Snakefile").write_text("rule all:\n    input: 'Snakefile'\n")
    bare = [sys.executable, "-m", "snakemake", "--cores", "all"]
    show("baseline, Snakemake with nothing to do", measure(bare, "Nothing to be done"))
    show("whodunk --help", measure([WHODUNK, "--help"], "Commands"), 0.3)

    write_project(top / "paper", PAPER_GAMES)
    os.chdir(top / "paper")
    pretend_finished()
    for name, command in LAUNCHERS.items():
        show(f"{name}, nothing to do", measure(command, "Nothing to be done"), 3)
    for name, command in LAUNCHERS.items():
        show(f"{name}, one table", measure([*command, TABLE], "1 of 1 steps", remove=TABLE), 5)

    write_project(top / "season", SEASON_GAMES)
    os.chdir(top / "season")
    for name, command in LAUNCHERS.items():
        timing = measure([*command, "--dry-run"], "This was a dry-run", repeats=1)
        show(f"{name}, dry run of {SEASON_GAMES} games", timing, 30)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
