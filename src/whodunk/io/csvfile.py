"""The CSV files that whodunk writes, safe to open in a spreadsheet."""

import re
from pathlib import Path
from typing import TextIO

import pandas as pd

from whodunk.io.files import atomic

# Read as text whatever they hold: the id 007 is not the number 7, and the team NA is not missing.
TEXT_COLUMNS = (
    *("video", "game", "clip", "split", "play_id", "team", "home", "away"),
    *("player", "number", "action", "text", "status", "reason", "doubt"),
    *("period", "clock", "source", "kit"),
)
_FORMULA = re.compile(r"^(?='*[=+\-@\t\r])(?!-?[\d.]+$)")
_GUARD = re.compile(r"^'(?='*[=+\-@\t\r])")


def guard(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    return _FORMULA.sub("'", cell) if isinstance(cell, str) else cell


def unguard(text: str) -> str:
    return _GUARD.sub("", text)


def write_csv(frame: pd.DataFrame, target: str | Path | TextIO) -> None:
    if isinstance(target, str | Path):
        with atomic(target) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
            write_csv(frame, stream)
        return
    safe = frame.rename(columns=guard)
    for column in safe.select_dtypes(include=["object", "string"]):
        safe[column] = safe[column].map(guard)
    safe.to_csv(target, index=False, lineterminator="\n")


def read_csv(path: str | Path) -> pd.DataFrame:
    """Read back what `write_csv` wrote. Missing text is "", and a missing number NaN."""
    frame = pd.read_csv(
        path, dtype=dict.fromkeys(TEXT_COLUMNS, str), keep_default_na=False, na_values=[""]
    )
    text = frame.columns.intersection(TEXT_COLUMNS)
    return frame.assign(**{name: frame[name].fillna("").map(unguard).astype(str) for name in text})
