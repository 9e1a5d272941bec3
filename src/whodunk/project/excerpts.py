"""The rows of the sheets that a job needs, handed to it as a parameter.

A job never opens the sheets, which may have been edited since the run read them.
"""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from whodunk.core.provenance import Digested, digest
from whodunk.io.sheets import Sheets

SHEET_NAMES = ("videos", "events", "boxes")
LOCATIONS = ("row", "path", "plays")  # columns that change when rows or files only move


class Excerpts:
    """Rows are plain Python, since a job's conda environment may have another pandas."""

    def __init__(self, sheets: Sheets) -> None:
        self.folder = str(sheets.folder)
        self.dtypes: dict[str, dict[str, str]] = {}
        self.rows: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
        for name in SHEET_NAMES:
            sheet = getattr(sheets, name)
            self.dtypes[name] = sheet.dtypes.astype(str).to_dict()
            for row in sheet.to_dict("records"):
                self.rows[name, row["video"]].append(row)

    def of(self, videos: Iterable[str], *names: str) -> Digested:
        """These videos' rows of the named sheets. The other sheets are left empty."""
        videos, rows, digests = list(videos), {}, {}
        for name in names:
            found = (row for video in videos for row in self.rows[name, video])
            rows[name] = sorted(found, key=lambda row: row["row"])
            cells = [[v for k, v in row.items() if k not in LOCATIONS] for row in rows[name]]
            digests[name] = digest(repr(cells))
        return Digested(digests, (self.folder, self.dtypes, rows))


def as_sheets(excerpt: Digested) -> Sheets:
    folder, dtypes, rows = excerpt.value
    tables = {
        name: pd.DataFrame(rows.get(name), columns=list(types)).astype(types)
        for name, types in dtypes.items()
    }
    return Sheets(Path(folder), **tables)
