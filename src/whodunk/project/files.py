"""Checks of a project's files that open no video."""

import logging
import os
from collections.abc import Iterator

from whodunk.io.sheets import Sheets
from whodunk.io.sheets.cells import is_game_id
from whodunk.io.sheets.near_misses import misnamed_files

log = logging.getLogger(__name__)


def file_problems(sheets: Sheets) -> Iterator[str]:
    yield from _unread_sheets(sheets)
    for row in sheets.videos.itertuples():
        where = f"{sheets.folder / 'videos.csv'}, row {row.row}"
        if not os.path.isfile(row.path):
            yield f"{where}: {row.video} does not exist. Paths count from the sheet's folder."
            continue
        if row.plays and not is_game_id(row.plays) and not os.path.isfile(row.plays):
            yield f"{where}: {row.plays} does not exist. Give a saved file, or an ESPN game id."


def _unread_sheets(sheets: Sheets) -> Iterator[str]:
    """Beside a sheet with rows, a file of a like name is taken for its workbook or a backup."""
    for name in ("videos", "events", "boxes"):
        sheet = sheets.folder / f"{name}.csv"
        has_rows = len(getattr(sheets, name)) > 0 or sheet.name in sheets.incomplete
        for other in misnamed_files(sheet):
            if not has_rows or other.name.casefold() == sheet.name:
                yield (
                    f"{other} is not read. Save its rows in {sheet.name}, as 'CSV UTF-8', "
                    "or move it out of the folder."
                )
            elif sheet.exists() and other.stat().st_mtime > sheet.stat().st_mtime:
                log.warning(
                    "%s is newer than %s, which is the one that is read.", other, sheet.name
                )
