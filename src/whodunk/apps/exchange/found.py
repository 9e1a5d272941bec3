"""From videos alone to their reel and their list of shots."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.apps.exchange.play import Play
from whodunk.apps.exchange.reel import write_reel
from whodunk.apps.exchange.selection import Selection
from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError
from whodunk.io.csvfile import write_csv
from whodunk.io.sheets import roster
from whodunk.io.sheets.columns import COLUMNS
from whodunk.io.video.write import find_ffmpeg
from whodunk.vision.detection.settings import DetectSettings


def shot_list_of(reel: Path) -> Path:
    return reel.with_suffix(".csv")


def require_writable(reel: Path, videos: Sequence[Path], overwrite: bool) -> None:
    """What could stop the writing, found before the long search."""
    find_ffmpeg()
    if reel.suffix.lower() != ".mp4":
        raise UserError(f"A reel is an .mp4 file, which {reel} is not. Give a name that ends so.")
    if os.path.realpath(reel) in map(os.path.realpath, videos):
        raise UserError(f"{reel} is one of the videos. Give --out another name.")
    if shot_list_of(reel).name.casefold() in (*COLUMNS, roster.FILE):
        raise UserError(f"{shot_list_of(reel)} is the name of a sheet. Give --out another name.")
    for path in (reel, shot_list_of(reel)):
        if path.exists() and not overwrite:
            raise UserError(f"{path} exists already. Give --out another name, or add --overwrite.")
    reel.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(reel.parent, os.W_OK):
        raise UserError(f"{reel.parent.absolute()} cannot be written. Give --out another folder.")


def write_found(
    reel: Path,
    found: Iterable[pd.DataFrame],
    selection: Selection,
    detect: DetectSettings,
    before_s: float,
    after_s: float,
) -> int:
    """Returns the number of plays in the reel.

    The list has every shot, with `reel_s` for those in the reel. It is written first, so that the
    search is not lost if the reel fails.
    """
    empty, *parts = found
    shots = pd.concat(parts or [empty], ignore_index=True).assign(reel_s=np.nan)
    write_csv(shots, shot_list_of(reel))
    if shots.empty:
        raise UserError("No shot was found, so there is no reel.")
    lowest = shots[["confidence", "box_confidence"]].min(axis=1).where(shots.x1.notna(), 0)
    chosen = selection.by_confidence(selection.by_name(shots.assign(confidence=lowest)))
    boxes = shots[["time_s", *CORNERS]].astype(float).assign(visible=shots.x1.notna())
    plays = [
        Play(about, about["video"], boxes.loc[[index]])
        for index, about in zip(chosen.index, chosen.to_dict("records"), strict=True)
    ]
    starts_s = write_reel(reel, plays, detect, before_s, after_s)
    shots.loc[chosen.index, "reel_s"] = np.round(starts_s, 2)
    write_csv(shots, shot_list_of(reel))
    return len(plays)
