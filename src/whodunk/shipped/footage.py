"""The videos that the shipped models may learn from."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from whodunk.basketball.classes import SHOTS
from whodunk.io.csvfile import read_csv
from whodunk.io.sheets import Sheets, read_sheets
from whodunk.io.sheets.linking import resolve


def training_split(folder: Path) -> Sheets:
    sheets = read_sheets(folder, SHOTS)
    videos = sheets.videos[sheets.videos.split == "train"]
    events, boxes = (rows[rows.video.isin(videos.video)] for rows in (sheets.events, sheets.boxes))
    return replace(sheets, videos=videos, events=events, boxes=boxes)


def unlabelled_videos(data: Path, others: Iterable[Path]) -> pd.DataFrame:
    """`path` and `game` of the training videos in no-shots.csv, and of those in other folders."""
    parts = [videos_without_shots(data), *(training_split(folder).videos for folder in others)]
    return pd.concat(parts)[["path", "game"]]


def videos_without_shots(folder: Path) -> pd.DataFrame:
    sheet = folder / "no-shots.csv"
    rows = read_csv(sheet) if sheet.exists() else pd.DataFrame(columns=["video", "game", "split"])
    rows = rows[rows.split == "train"]
    return rows.assign(path=[resolve(folder, name) for name in rows.video])
