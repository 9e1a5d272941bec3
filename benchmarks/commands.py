"""The `whodunk` commands from start to exit, on a small input and a larger one of the real data."""

import subprocess
from functools import partial

from timing import REAL_DATA, WHODUNK, timed

PLAYS = REAL_DATA / "plays"
SHORT, LONG = (PLAYS / "videos" / f"{name}.mp4" for name in ("cha-phx-1", "phx-mil-1"))


def commands() -> dict[str, list]:
    pictures = sorted((REAL_DATA / "players/images/val").iterdir())
    return {
        "plays, a game": ["plays", PLAYS / "espn/401344140.json"],
        "clock, 2 s": ["clock", SHORT],
        "clock, 10 s": ["clock", LONG],
        "align, 2 s": ["align", SHORT, PLAYS / "espn/401267656.json"],
        "align, 10 s": ["align", LONG, PLAYS / "espn/401344140.json"],
        "detect, 1 picture": ["detect", pictures[0]],
        f"detect, {len(pictures)} pictures": ["detect", *pictures],
        "propose by atm, 2 s": ["propose", SHORT, "--method", "atm"],
        "propose by atm, 10 s": ["propose", LONG, "--method", "atm"],
        "locate, 1 event": ["locate", SHORT, "--at", "1"],
        "locate, 10 events": ["locate", LONG, *(f"--at={second}.5" for second in range(10))],
        "locate, near a time": ["locate", LONG, "--near", "5"],
        "track, 2 s": ["track", SHORT],
        "track, 10 s": ["track", LONG],
        "shots, 2 s": ["shots", SHORT],
        "shots, 10 s": ["shots", LONG],
    }


def main() -> None:
    for name, arguments in commands().items():
        run = partial(subprocess.run, [WHODUNK, *arguments], capture_output=True, check=True)
        _, timing = timed(run), timed(run)  # the first fills the caches
        print(f"whodunk {name}: {timing.wall_s:.1f} s ({timing.cpu_s:.1f} s of CPU)", flush=True)


if __name__ == "__main__":
    main() if REAL_DATA.is_dir() else print(f"commands: skipped, as it needs {REAL_DATA}.")
