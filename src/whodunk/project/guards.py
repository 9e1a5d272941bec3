"""What must hold before a run may write to the results folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from whodunk.errors import UserError
from whodunk.io.sheets import Sheets
from whodunk.io.sheets.cells import is_game_id
from whodunk.io.sheets.grid import read_grid
from whodunk.project.config import Config


def folder_problems(config: Config, sheets: Sheets) -> Iterator[str]:
    """Snakemake deletes and overwrites outputs, so nothing irreplaceable may lie among them."""
    results = os.path.join(os.path.realpath(config.results), "")
    folders = [sheets.folder, config.plays.saved.expanduser()]
    kept = [os.path.join(os.path.realpath(folder), "") for folder in folders]
    kept += [*sheets.videos.path, *(p for p in sheets.videos.plays if not is_game_id(p))]
    for text in [results, config.name, *kept]:
        if "{" in text or "}" in text:
            yield f"{text} has a brace, which Snakemake takes for a wildcard. Rename it."
    demo = os.path.join(results, "demo", "")
    if inside := [path for path in kept if path.startswith(results) and not path.startswith(demo)]:
        yield (
            f"{inside[0]} lies in the results folder, where a run may overwrite or delete it. "
            "Move it, or set `results` to a folder of its own."
        )


def refuse_forgotten_sheet() -> None:
    """Someone who has filled in the videos.csv of `whodunk init` does not want the demo."""
    sheet = Path("videos.csv")
    if sheet.is_file() and read_grid(sheet).records():
        raise UserError(
            "videos.csv lists videos, but `data` is empty, which would run the demo. "
            "Write `data: .` in config.yaml."
        )


def lock_results(results: Path) -> BaseFileLock:
    """Keep the lock while the run lasts. Unlike Snakemake's, it does not outlive a killed run."""
    lock = FileLock(results / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UserError(
            f"Another run is writing to {results}. Wait for it, or set `results` to another folder."
        ) from None
    return lock
