"""Rows that can be read, but contradict themselves or one another."""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from whodunk.core.boxes import CORNERS
from whodunk.io.sheets.cells import is_game_id

Faults = list[tuple[pd.DataFrame, str]]  # the rows that have each fault, and the message for one


def fault_messages(path: Path, faults: Faults) -> Iterator[str]:
    for rows, fault in faults:
        for row in [] if rows.empty else rows.to_dict("records"):
            yield f"{path}, row {row['row']}: {fault.format(**row)}"


def video_faults(videos: pd.DataFrame) -> Faults:
    def disagree(rows: pd.DataFrame, key: str, column: str) -> pd.DataFrame:
        return rows[rows[column] != rows.groupby(key)[column].transform("first")]

    return [
        (videos[videos.path.duplicated()], "{video} is listed twice. Remove one row."),
        (
            disagree(videos, "game", "split"),
            "game {game} is in both splits. Put all its videos in one.",
        ),
        (
            disagree(videos, "game", "plays"),
            "game {game} has two `plays`. Give it one, or name the games apart.",
        ),
        (disagree(videos, "game", "team"), "game {game} has two `team`s. Give it one."),
        (
            disagree(
                videos.assign(log=videos.plays.map(_log_of))[videos.plays != ""], "log", "game"
            ),
            "{plays} is also the play-by-play of another game. Give both rows one `game`.",
        ),
    ]


def event_faults(events: pd.DataFrame, videos: pd.DataFrame, videos_are_whole: bool) -> Faults:
    direct, corrections = events[events.play_id == ""], events[events.play_id != ""]
    logged = {"", *(videos.game[videos.plays != ""] if videos_are_whole else videos.game)}
    return [
        (direct[direct.time_s.isna()], "`time_s` is empty. Give the time, or remove the row."),
        (
            corrections[(corrections.action == "") & ~corrections.game.isin(logged)],
            "`action` is empty. Name the action, or remove the row.",
        ),
        (
            direct[direct.duplicated(["video", "time_s", "drop"]) & direct.time_s.notna()],
            "{video} already has an event at {time_s} s. Remove one.",
        ),
        (
            corrections[corrections.duplicated(["game", "play_id"])],
            "play {play_id} is corrected twice. Remove one row.",
        ),
    ]


def box_faults(boxes: pd.DataFrame) -> Faults:
    shown = boxes[boxes.visible]
    return [
        (
            boxes[boxes.time_s.isna() & boxes.frame.isna()],
            "the box has no moment. Give `time_s` or `frame`.",
        ),
        (
            shown[shown[CORNERS].isna().any(axis=1)],
            "a corner is missing. Give x1, y1, x2 and y2, or set `visible` to 0.",
        ),
        (
            shown[(shown.x2 <= shown.x1) | (shown.y2 <= shown.y1)],
            "x2 and y2 must exceed x1 and y1. Give corners, not a width and height.",
        ),
        (
            shown[(shown[CORNERS] <= 1).all(axis=1)],
            "the corners look like fractions of the frame. Give pixels.",
        ),
        (
            boxes[
                boxes.duplicated(["video", "time_s", "frame", "actor"])
                & ~boxes.drop(columns="row").duplicated()
            ],
            "{video} has another box at this moment. Remove one, or tell them apart by `actor`.",
        ),
    ]


def unlisted_videos(rows: pd.DataFrame) -> Faults:
    """For events.csv and boxes.csv."""
    unlisted = rows[rows.game == ""].drop_duplicates("video")
    return [(unlisted, "{video} is not in videos.csv. Add it there, or fix the name.")]


def _log_of(source: str) -> str:
    """An id, its URL and a file named after it are one game."""
    ids = re.findall(
        r"(?<![0-9])[0-9]{9}(?![0-9])", source if is_game_id(source) else Path(source).name
    )
    return ids[0] if len(ids) == 1 else source
