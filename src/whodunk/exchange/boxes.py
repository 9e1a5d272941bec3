"""Boxes on their way between the project and a file of another tool."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np
import pandas as pd

from whodunk.errors import UserError, raise_together
from whodunk.exchange.footage import Footage
from whodunk.sheets import Sheets
from whodunk.truth import NEARBY_S, timed_boxes

UNNAMED = "actor"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Found:
    """A box as a file gives it."""

    video: str  # "" where the file does not say
    frame: int
    corners: Sequence[float] | None  # None where the actor is hidden
    size: Sequence[float]  # of the picture on which it was drawn; zeros if unknown
    label: str
    actor: str = "0"
    time_s: float = np.nan  # finer than the frame


def picture_name(footage: Footage, frame: int) -> str:
    return f"{footage.name}/frame_{frame:06d}.jpg"


def parse_picture_name(name: str) -> tuple[str, int]:
    """The video, from the folder, and the frame."""
    path = PurePosixPath(name.replace("\\", "/"))
    if not (number := re.search(r"(\d+)$", path.stem)):
        raise ValueError(f"the picture {name} does not end in its frame number")
    return path.parent.name, int(number[1])


def sheet_boxes(sheets: Sheets, events: pd.DataFrame) -> pd.DataFrame:
    """The rows of boxes.csv with `time_s`, and the `action` of their video or nearest event."""
    problems: list[str] = []
    games = dict.fromkeys(sheets.boxes.game)
    timed = [rows for game in games for _, rows in timed_boxes(sheets, game, problems)]
    raise_together(problems)
    if not timed:
        raise UserError("boxes.csv has no boxes to export. For the model's, add --predicted.")
    whole = dict(zip(sheets.videos.video, sheets.videos.action, strict=True))
    events = events[(events.action != "") & events.time_s.notna()][["video", "time_s", "action"]]
    rows = pd.concat(timed).sort_values("time_s")
    named = pd.merge_asof(
        rows,
        events.sort_values("time_s"),
        "time_s",
        by="video",
        direction="nearest",
        tolerance=NEARBY_S,
    )
    return named.assign(action=named.action.fillna(named.video.map(whole)).replace("", UNNAMED))


def by_frame(rows: pd.DataFrame, footage: Footage) -> pd.DataFrame:
    """One video's rows with their `frame`, at most one a frame for each actor."""
    rows = rows.assign(frame=footage.nearest_frames(rows.time_s.to_numpy()))
    single = rows.drop_duplicates(["actor", "frame"]).sort_values(["frame", "actor"])
    if len(single) < len(rows):
        log.warning(
            "%s: %d boxes share a frame with another, and are left out.",
            footage.video,
            len(rows) - len(single),
        )
    return single
