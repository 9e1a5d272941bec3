"""A new project folder: settings, sheets and profiles, ready to edit."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from whodunk.basketball.plays.parse import read_game
from whodunk.errors import UserError
from whodunk.io.csvfile import write_csv
from whodunk.io.files import write_text
from whodunk.io.sheets import read_good_rows
from whodunk.io.sheets.columns import COLUMNS
from whodunk.io.sheets.grid import read_grid
from whodunk.project.config import load_config
from whodunk.project.games import ESPN_ID, guess_game
from whodunk.project.launch import workflow_root
from whodunk.project.layers import CONFIG_FILE, read_given
from whodunk.project.sport_choice import infer_sport
from whodunk.project.sports import SportName

VIDEO_SUFFIXES = {".avi", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".ts"}
VIDEO_SUFFIXES |= {".flv", ".mxf", ".webm", ".wmv"}
PLAYS_SUFFIXES = (".json", ".html", ".csv")
TEST_EVERY = 3  # the paper tests on 6 games of 19


def start_project(folder: Path, footage: Path | None = None, sport: SportName | None = None) -> int:
    """Add what `folder` lacks, never overwriting anyone's work. Returns the videos listed."""
    sheet, config = folder / "videos.csv", folder / CONFIG_FILE
    if sport and not _is_untouched(config) and read_given(config).get("sport") != sport:
        raise UserError(f"{config} has your changes. Write `sport: {sport}` in it yourself.")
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

    if _is_untouched(config):
        _write_config(config, listed > 0, sport or _sport_of(folder))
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
    """Files that may be one game get one split."""
    games: dict[str, list[Path]] = {}
    for path in paths:
        games.setdefault(guess_game(path.relative_to(footage)), []).append(path)
    rows = []
    for turn, (name, files) in enumerate(games.items()):
        parents = [part.lower() for part in files[0].relative_to(footage).parent.parts]
        by_turn = "test" if turn % TEST_EVERY == 1 else "train"
        split = next((part for part in parents if part in ("train", "test")), by_turn)
        plays = [_saved_plays(path, folder) for path in files]
        if ESPN_ID.fullmatch(name):
            plays = [next(filter(None, plays), name)] * len(files)
        # Files that each have a play-by-play of their own are not joined.
        game = name if len(files) > 1 and len(set(plays) - {""}) <= 1 else ""
        rows += [
            {"video": _as_listed(path, folder), "split": split, "game": game, "plays": source}
            for path, source in zip(files, plays, strict=True)
        ]
    return pd.DataFrame(rows, columns=list(COLUMNS["videos.csv"]))


def _saved_plays(video: Path, folder: Path) -> str:
    files = (video.with_suffix(suffix) for suffix in PLAYS_SUFFIXES)
    return next((_as_listed(file, folder) for file in files if _is_log(file)), "")


def _is_log(path: Path) -> bool:
    """A CSV beside a video may as well be a list of its shots or boxes."""
    if path.suffix == ".csv":
        try:
            read_game(path)
        except UserError:
            return False
    return path.is_file()


def _write_config(path: Path, has_videos: bool, sport: SportName) -> None:
    text = _template().replace("\nsport:\n", f"\nsport: {sport}\n")
    write_text(path, text.replace("\ndata:\n", "\ndata: .\n") if has_videos else text)


def _is_untouched(config: Path) -> bool:
    """Whether it is missing, or holds nothing but what `init` writes."""
    written = rb"(?m)^(data:)(?: \.)?$|^(sport:)(?: basketball| generic)?$"
    return (
        not config.exists()
        or re.sub(written, rb"\1\2", config.read_bytes()) == _template().encode()
    )


def _template() -> str:
    return (workflow_root() / CONFIG_FILE).read_text(encoding="utf-8")


def _sport_of(folder: Path) -> SportName:
    """That of an earlier `init`, or else what the sheets suggest."""
    path = folder / CONFIG_FILE
    given = read_given(path) if path.exists() else {}
    return (
        load_config(given, origins=[(str(path), given)]).sport
        or infer_sport(read_good_rows(folder, []))[0]
    )


def _as_listed(path: Path, folder: Path) -> str:
    """Relative where the file would move with the project."""
    path, folder = Path(os.path.abspath(path)), Path(os.path.abspath(folder))
    return str(path.relative_to(folder) if path.is_relative_to(folder) else path)
