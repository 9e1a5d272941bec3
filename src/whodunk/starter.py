"""A new project folder: settings, sheets and profiles, ready to edit."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from whodunk.config import CONFIG_FILE
from whodunk.csvfile import write_csv
from whodunk.errors import UserError
from whodunk.files import write_text
from whodunk.launch import workflow_root
from whodunk.sheets.columns import COLUMNS
from whodunk.sheets.grid import read_grid

VIDEO_SUFFIXES = {".avi", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".ts"}
VIDEO_SUFFIXES |= {".flv", ".mxf", ".webm", ".wmv"}
PLAYS_SUFFIXES = (".json", ".html")
TEST_EVERY = 3  # the paper tests on 6 games of 19
_ESPN_ID = re.compile(r"(?<!\d)40\d{7}(?!\d)")


def start_project(folder: Path, footage: Path | None = None) -> int:
    """Add what `folder` lacks, never overwriting anyone's work. Returns the videos listed."""
    sheet = folder / "videos.csv"
    listed = len(read_grid(sheet).records()) if sheet.exists() else 0
    if footage and listed:
        raise UserError(f"{sheet} already lists videos. Add rows to it, or move it away first.")
    if not listed:
        videos = _describe(list(_find_videos(footage or folder)), footage or folder, folder)
        if footage and videos.empty:
            kinds = " ".join(sorted(VIDEO_SUFFIXES))
            raise UserError(f"There are no videos in {footage}. Give a folder that has: {kinds}")
        if len(videos) or not sheet.exists():
            write_csv(videos, sheet)
        listed = len(videos)
    for name, columns in COLUMNS.items():
        if not (folder / name).exists():
            write_text(folder / name, ",".join(columns) + "\n")

    config = folder / CONFIG_FILE
    template = (workflow_root() / CONFIG_FILE).read_text(encoding="utf-8")
    if not config.exists() or config.read_bytes() == template.encode():
        write_text(config, template.replace("\ndata:\n", "\ndata: .\n") if listed else template)
    for profile in (workflow_root() / "workflow" / "profiles").iterdir():
        if not (copy := folder / "profiles" / profile.name).exists():
            shutil.copytree(profile, copy)
    return listed


def _find_videos(footage: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(footage):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "results")
        paths = (Path(parent, name) for name in sorted(files) if name[0] != ".")
        yield from (path for path in paths if path.suffix.lower() in VIDEO_SUFFIXES)


def _describe(paths: list[Path], footage: Path, folder: Path) -> pd.DataFrame:
    """Files with one ESPN id in their names are one game, and so get one split."""
    rows, splits = [], dict[str, str]()
    for path in paths:
        saved = [file for suffix in PLAYS_SUFFIXES if (file := path.with_suffix(suffix)).is_file()]
        named = _ESPN_ID.search(path.stem)
        plays = _as_listed(saved[0], folder) if saved else named[0] if named else ""
        parents = [name.lower() for name in path.relative_to(footage).parent.parts]
        by_turn = "test" if len(splits) % TEST_EVERY == 1 else "train"
        split = next((name for name in parents if name in ("train", "test")), by_turn)
        split = splits.setdefault(plays or str(path), split)
        rows.append({"video": _as_listed(path, folder), "split": split, "plays": plays})
    return pd.DataFrame(rows, columns=list(COLUMNS["videos.csv"]))


def _as_listed(path: Path, folder: Path) -> str:
    """Relative where the file would move with the project."""
    path, folder = Path(os.path.abspath(path)), Path(os.path.abspath(folder))
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)
