"""Checks of the files that videos.csv names, quick enough to run before every workflow."""

import os
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from whodunk.plays.source import is_game_id
from whodunk.sheets import Sheets

COMPARED_BYTES = 1 << 20


def file_problems(sheets: Sheets) -> Iterator[str]:
    videos, labelled = sheets.videos, set(sheets.events.game)
    labelled |= set(videos.game[(videos.plays != "") | (videos.action != "")])
    by_size: dict[int, list[Any]] = defaultdict(list)
    for row in videos.itertuples():
        where = f"{sheets.folder / 'videos.csv'}, row {row.row}"
        if not os.path.isfile(row.path):
            yield f"{where}: {row.video} does not exist. Paths count from the sheet's folder."
            continue
        if row.plays and not is_game_id(row.plays) and not os.path.isfile(row.plays):
            yield f"{where}: {row.plays} does not exist. Give a saved file, or an ESPN game id."
        if row.game not in labelled:
            yield (
                f"{where}: the game of {row.video} has no plays. Give it `plays`, rows in "
                "events.csv or an `action`, or remove the row."
            )
        alike = by_size[os.path.getsize(row.path)]
        for other in alike:
            if other.split != row.split and _middle(other.path) == _middle(row.path):
                yield f"{where}: {row.video} repeats {other.video} of the other split. Drop it."
        alike.append(row)


def _middle(path: str) -> bytes:
    with open(path, "rb") as file:
        file.seek(max(0, (os.path.getsize(path) - COMPARED_BYTES) // 2))
        return file.read(COMPARED_BYTES)
