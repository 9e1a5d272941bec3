"""Boxes on their way between the project and a file of another tool."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from whodunk.apps.exchange.library import ListedVideo
from whodunk.errors import UserError, raise_together
from whodunk.io.sheets import Sheets
from whodunk.io.sheets.box_tracks import NEARBY_S, timed_boxes
from whodunk.io.sheets.columns import DETAILS

UNNAMED = "actor"
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ImportedBox:
    """A box as a file gives it."""

    video: str  # "" where the file does not say
    frame: int
    corners: Sequence[float] | None  # None where the actor is hidden
    size: Sequence[float]  # of the picture on which it was drawn; zeros if unknown
    label: str
    actor: str = "0"
    time_s: float = np.nan  # finer than the frame
    series: str = ""  # of the picture's name
    keyframe: bool = True  # false for a box that CVAT filled in
    rotation: float = 0.0  # degrees

    def hidden_in(self, frame: int) -> "ImportedBox":
        return replace(self, frame=frame, corners=None, time_s=np.nan, rotation=0.0)


def without_copies(track: Sequence[ImportedBox]) -> list[ImportedBox]:
    """CVAT copies the last box of a track that was not ended to every later frame."""
    kept = sorted(track, key=lambda box: box.frame)
    while len(kept) > 1 and not kept[-1].keyframe and kept[-1].corners == kept[-2].corners:
        kept.pop()
    return kept


def sheet_boxes(sheets: Sheets, events: pd.DataFrame) -> pd.DataFrame:
    """The rows of boxes.csv with `time_s`, and the action and details of the nearest event.

    Far from any event, the action is that of the whole video.
    """
    problems: list[str] = []
    games = dict.fromkeys(sheets.boxes.game)
    timed = [rows for game in games for _, rows in timed_boxes(sheets, game, problems)]
    raise_together(problems)
    if not timed:
        raise UserError("boxes.csv has no boxes to export. For the model's, add --predicted.")
    whole = dict(zip(sheets.videos.video, sheets.videos.action, strict=True))
    events = events.loc[events.time_s.notna(), ["video", "time_s", "action", *DETAILS]]
    events = events.drop_duplicates(["video", "time_s"]).astype({"video": str})  # kept ones first
    rows = pd.concat(timed).sort_values("time_s")
    named = pd.merge_asof(
        rows,
        events.sort_values("time_s"),
        "time_s",
        by="video",
        direction="nearest",
        tolerance=NEARBY_S,
    )
    named = named.fillna(dict.fromkeys(["action", *DETAILS.keys() - {"made"}], ""))
    actions = named.action.mask(named.action == "", named.video.map(whole))
    return named.assign(action=actions.replace("", UNNAMED))


def by_frame(rows: pd.DataFrame, footage: ListedVideo) -> pd.DataFrame:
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
