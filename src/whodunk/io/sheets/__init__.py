"""The three sheets of a project, checked against one another."""

import itertools
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import pandas as pd

from whodunk.core.actions import spellings
from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError, raise_together
from whodunk.io.files import safe_name
from whodunk.io.sheets.cells import composed, is_game_id, name_key
from whodunk.io.sheets.columns import COLUMNS, read_sheet
from whodunk.io.sheets.near_misses import misnamed_files


@dataclass(frozen=True)
class Sheets:
    """In all three, `video` is spelt as in videos.csv, and `row` is the row of the sheet.

    `game` is safe as a file name. Empty text is "", and an empty number NaN.
    """

    folder: Path
    videos: pd.DataFrame  # video, path, split, game, plays (id, URL or absolute path), team, action
    events: pd.DataFrame  # video, game, time_s, action, play_id, within_s, drop, and DETAILS
    boxes: pd.DataFrame  # video, game, time_s, frame, x1, y1, x2, y2, visible, actor
    incomplete: frozenset[str] = frozenset()  # the sheets with rows that could not be read


def read_sheets(folder: str | Path, actions: Sequence[str] = ()) -> Sheets:
    """Names that match one of `actions` get its spelling."""
    problems: list[str] = []
    sheets = read_good_rows(folder, problems, actions)
    raise_together(problems)
    return sheets


def read_good_rows(folder: str | Path, problems: list[str], actions: Sequence[str] = ()) -> Sheets:
    """All that can be read. What cannot is added to `problems`."""
    folder = Path(folder).expanduser()
    if not (folder / "videos.csv").is_file():
        remedy = "Set `data` to the folder with the sheets, or start one with `whodunk init`."
        if others := misnamed_files(folder / "videos.csv"):
            remedy = f"Save {others[0].name} under that name, as 'CSV UTF-8'."
        raise UserError(f"There is no videos.csv in {folder}. {remedy}")
    unread: dict[str, list[str]] = {name: [] for name in COLUMNS}
    videos, events, boxes = (read_sheet(folder / name, unread[name]) for name in COLUMNS)
    if videos.empty and not unread["videos.csv"]:
        unread["videos.csv"] = [
            f"{folder / 'videos.csv'} lists no videos. Add a row for each file."
        ]
    problems += itertools.chain(*unread.values())
    spelt = spellings([*videos.action, *events.action], actions)
    videos = _complete_videos(videos.assign(action=videos.action.map(spelt)), folder)
    events = link_videos(events.assign(action=events.action.map(spelt)), videos, folder)
    incomplete = frozenset(name for name in COLUMNS if unread[name])
    sheets = Sheets(folder, videos, events, link_videos(boxes, videos, folder), incomplete)
    for name, rows, fault in _faults(sheets):
        problems += [
            f"{folder / name}, row {row['row']}: {fault.format(**row)}"
            for row in rows.to_dict("records")
        ]
    return sheets


def resolve(folder: Path, name: str) -> str:
    """The absolute path of a file that a sheet names, also when typed on Windows or a Mac."""
    path = folder / os.path.expanduser(name)
    try:
        if not os.path.exists(path):
            found = folder
            for part in Path(os.path.expanduser(name.replace("\\", "/"))).parts:
                spelt = (found / unicodedata.normalize(form, part) for form in ("NFC", "NFD"))
                found = next(filter(os.path.exists, spelt), found / part)
            path = found if os.path.exists(found) else path
        return os.path.realpath(path)
    except UnicodeEncodeError:
        raise UserError(
            f"This locale cannot spell the file name {name}. Run with PYTHONUTF8=1."
        ) from None


def _complete_videos(videos: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """Rows of one game may leave its `plays` and `team` to another row."""
    plays = [
        source if not source or is_game_id(source) else resolve(folder, source)
        for source in videos.plays
    ]
    names = [row.game or row.plays or row.video for row in videos.itertuples()]
    first = {name_key(name): name for name in reversed(names)}
    short = _short_names(list(first.values()), {name_key(game) for game in videos.game})
    videos = videos.assign(
        path=[resolve(folder, name) for name in videos.video],
        game=[short[first[name_key(name)]] for name in names],
        plays=plays,
    ).astype({"path": str, "game": str, "plays": str})
    for column in ("plays", "team"):
        given = videos[column].where(videos[column] != "")
        videos[column] = given.fillna(given.groupby(videos.game).transform("first")).fillna("")
    return videos


def _short_names(names: list[str], given: set[str]) -> dict[str, str]:
    """A game without a given name has its file's stem, unless another game would have that too."""

    def stem(name: str) -> str:
        if name_key(name) in given or is_game_id(name):
            return safe_name(name)
        own = PureWindowsPath(name).stem  # which takes either slash
        words = re.sub(r"[^A-Za-z0-9_-]+", "-", own).strip("-_")
        return safe_name(words if own.isascii() and words else own)

    counts = Counter(stem(name).casefold() for name in names)
    return {
        name: stem(name) if counts[stem(name).casefold()] == 1 else safe_name(name)
        for name in names
    }


def _log_of(source: str) -> str:
    """An id, its URL and a file named after it are one game."""
    ids = re.findall(
        r"(?<![0-9])[0-9]{9}(?![0-9])", source if is_game_id(source) else Path(source).name
    )
    return ids[0] if len(ids) == 1 else source


def link_videos(rows: pd.DataFrame, videos: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """Two spellings of one path are one video. An unlisted video gets the game ""."""
    listed = dict(zip(videos.path, videos.video, strict=True))
    by_name = {composed(name): name for name in videos.video}  # for files that are not there
    spelt = {
        name: listed.get(resolve(folder, name)) or by_name.get(composed(name), name)
        for name in set(rows.video)
    }
    video = rows.video.map(spelt).astype(str)
    games = dict(zip(videos.video, videos.game, strict=True))
    return rows.assign(video=video, game=video.map(lambda name: games.get(name, "")).astype(str))


def _faults(sheets: Sheets) -> Iterator[tuple[str, pd.DataFrame, str]]:
    """Each kind of fault: its sheet, the rows that have it, and the message for such a row."""
    videos, events, boxes = sheets.videos, sheets.events, sheets.boxes
    videos_are_whole = "videos.csv" not in sheets.incomplete

    def disagree(rows: pd.DataFrame, key: str, column: str) -> pd.DataFrame:
        return rows[rows[column] != rows.groupby(key)[column].transform("first")]

    for rows, fault in [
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
    ]:
        yield "videos.csv", rows, fault

    direct, corrections = events[events.play_id == ""], events[events.play_id != ""]
    logged = {"", *(videos.game[videos.plays != ""] if videos_are_whole else videos.game)}
    for rows, fault in [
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
    ]:
        yield "events.csv", rows, fault

    for rows, fault in box_faults(boxes):
        yield "boxes.csv", rows, fault

    if videos_are_whole:  # else the rows that failed there would be reported again here
        for name, rows in (("events.csv", events), ("boxes.csv", boxes)):
            unlisted = rows[rows.game == ""].drop_duplicates("video")
            yield name, unlisted, "{video} is not in videos.csv. Add it there, or fix the name."


def box_faults(boxes: pd.DataFrame) -> list[tuple[pd.DataFrame, str]]:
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
