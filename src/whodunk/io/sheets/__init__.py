"""The three sheets of a project, checked against one another."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from whodunk.core.actions import spellings
from whodunk.errors import UserError, raise_together
from whodunk.io.sheets.columns import COLUMNS, read_sheet
from whodunk.io.sheets.faults import (
    box_faults,
    event_faults,
    fault_messages,
    unlisted_videos,
    video_faults,
)
from whodunk.io.sheets.linking import complete_videos, link_videos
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

    @property
    def paths(self) -> dict[str, str]:
        """Each video's absolute path, by its name in videos.csv."""
        return dict(zip(self.videos.video, self.videos.path, strict=True))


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
    videos = complete_videos(videos.assign(action=videos.action.map(spelt)), folder)
    events = link_videos(events.assign(action=events.action.map(spelt)), videos, folder)
    boxes, videos_are_whole = link_videos(boxes, videos, folder), not unread["videos.csv"]
    faults = [
        ("videos.csv", video_faults(videos)),
        ("events.csv", event_faults(events, videos, videos_are_whole)),
        ("boxes.csv", box_faults(boxes)),
    ]
    if videos_are_whole:  # else the rows that failed there would be reported again here
        faults += [("events.csv", unlisted_videos(events)), ("boxes.csv", unlisted_videos(boxes))]
    for name, found in faults:
        problems += fault_messages(folder / name, found)
    return Sheets(folder, videos, events, boxes, frozenset(n for n in COLUMNS if unread[n]))


def reread_events(sheets: Sheets, actions: Sequence[str] = ()) -> Sheets:
    """What `read_sheets` gave, with events.csv as it is now. A long boxes.csv is not read."""
    path, problems = sheets.folder / "events.csv", list[str]()
    events = read_sheet(path, problems)
    spelt = spellings([*sheets.videos.action, *events.action], actions)
    events = events.assign(action=events.action.map(spelt))
    events = link_videos(events, sheets.videos, sheets.folder)
    faults = event_faults(events, sheets.videos, videos_are_whole=True) + unlisted_videos(events)
    raise_together([*problems, *fault_messages(path, faults)])
    return replace(sheets, events=events)
