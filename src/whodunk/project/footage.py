"""Checks of what the listed videos hold. They precede every run, so their findings are saved.

A video that cannot be read is passed over here. `check` names it, and a run fails only its game.
"""

from collections.abc import Iterator

from whodunk.io.sheets import Sheets
from whodunk.io.sheets.cells import lacks_hours
from whodunk.io.sheets.grid import read_grid
from whodunk.io.video.survey import Survey
from whodunk.project.config import Config

HOUR_S = 3600


def footage_problems(config: Config, sheets: Sheets) -> list[str]:
    paths = sheets.paths
    with Survey(config.results / ".footage", paths) as survey:
        return [
            *_lost_hours(sheets, survey),
            *([] if config.allow_copies else _leaks(sheets, survey)),
        ]


def _lost_hours(sheets: Sheets, survey: Survey) -> Iterator[str]:
    for name, rows in (("events.csv", sheets.events), ("boxes.csv", sheets.boxes)):
        videos = dict(zip(rows.row, rows.video, strict=True))
        for row, record in read_grid(sheets.folder / name).records() if videos else []:
            time = record.get("time_s", "")
            if row in videos and lacks_hours(time) and survey.duration_s(videos[row]) > HOUR_S:
                yield (
                    f"{sheets.folder / name}, row {row}: time_s {time!r} has no hours, but "
                    f"{videos[row]} lasts over an hour, and Excel drops them when it saves. "
                    "Write seconds, or format the column as text and write h:mm:ss.s."
                )


def _leaks(sheets: Sheets, survey: Survey) -> Iterator[str]:
    videos = sheets.videos.drop_duplicates("path")
    rows = dict(zip(videos.video, videos.row, strict=True))
    for first, second, offset_s in survey.copies(
        dict(zip(videos.video, videos.split, strict=True))
    ):
        if rows[first] > rows[second]:
            first, second, offset_s = second, first, -offset_s
        longer = first if offset_s > 0 else second
        where = f", from {abs(offset_s):.1f} s of {longer} on" if abs(offset_s) > 0.1 else ""
        yield (
            f"{sheets.folder / 'videos.csv'}, row {rows[second]}: {second} repeats {first} of the "
            f"other split{where}. Drop one, or put both in one split. To keep a published split "
            "as it is, set `allow_copies: true`."
        )
