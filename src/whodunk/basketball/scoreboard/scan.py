"""Reading the clock of a whole video: key frames first, and between them only where needed."""

import itertools
import logging
import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from whodunk.basketball.scoreboard.board import Board
from whodunk.basketball.scoreboard.reading import Reading
from whodunk.basketball.scoreboard.search import Scoreboards
from whodunk.basketball.scoreboard.timemap import fit_map
from whodunk.basketball.settings import AlignSettings
from whodunk.core.progress import progress
from whodunk.io.video.read import SLACK_S, Video

logger = logging.getLogger(__name__)

APART_S = 1.9  # the least between key frames that are read; less cannot tell a stop from a run
LONGEST_GUESS_S = 10.5  # encoders' longest usual key frame interval
CLOSE_S, COARSE_S = 0.2, 0.5  # between readings, to time a tick, and to wait for a scoreboard
TIMED_S = 0.35  # a run whose ticks are known to this needs no closer reading


class Sighting(NamedTuple):
    reading: Reading
    board: Board | None
    parts: tuple[bool, bool, int] | None  # of the board, at that time


def read_clock(path: str | Path, settings: AlignSettings) -> pd.DataFrame:
    """A row for each frame that was read, with the fields of `Reading`."""
    with Video(path) as video:
        boards = Scoreboards(video, settings.scoreboard)
        readings = _read_keyframes(video, boards)
        if boards.boards:
            readings += _read_gaps(video, boards, readings)
            readings += _time_ticks(video, boards, readings)
        else:
            logger.warning("%s shows no scoreboard that can be read.", path)
        last = video.at(video.duration_s)
        readings.append(boards.read(last.time_s, last.rgb())[0])
    return _table(readings)


def _table(readings: list[Reading]) -> pd.DataFrame:
    table = pd.DataFrame(readings, columns=Reading._fields, dtype=float).round({"time_s": 3})
    return table.drop_duplicates("time_s", keep="last").sort_values("time_s", ignore_index=True)


def _read_keyframes(video: Video, boards: Scoreboards) -> list[Reading]:
    found: list[Sighting] = []
    # A short file may have one key frame, and no scoreboard in it.
    spares = (
        video.at(video.duration_s * part) for part in (0.5, 0.25, 0.75, 0.9) if not boards.boards
    )
    minutes = progress(itertools.count(60, 60), math.ceil(video.duration_s / 60), "minutes")
    next_minute_s = next(minutes)
    for frame in itertools.chain(video.keyframes(), spares):
        if frame.time_s >= next_minute_s:
            next_minute_s = next(minutes)
        if found and abs(frame.time_s - found[-1].reading.time_s) < min(
            APART_S, video.duration_s / 8
        ):
            continue
        image, since_s = frame.rgb(), boards.searched_s
        due = frame.time_s < since_s or boards.is_due(*boards.read(frame.time_s, image))
        if due and boards.search(frame.time_s, image):
            # The new graphic may have been there before, so the gap since is read again.
            found = [each for each in found if each.reading.time_s <= since_s]
            _read_back(video, boards, found)
        found.append(_sight(boards, frame.time_s, image))
    boards.drop_tickers()
    return sorted(_revised(video, boards, each) for each in found)


def _sight(boards: Scoreboards, time_s: float, image: np.ndarray) -> Sighting:
    reading, board = boards.read(time_s, image)
    return Sighting(reading, board, board.parts if board else None)


def _read_back(video: Video, boards: Scoreboards, found: list[Sighting]) -> None:
    """Earlier searches may have missed a graphic that has now been found."""
    for i in reversed(range(len(found))):
        if found[i].board:
            break
        time_s = found[i].reading.time_s
        found[i] = _sight(boards, time_s, video.at(time_s).rgb())
        if not found[i].board:
            break


def _revised(video: Video, boards: Scoreboards, sighting: Sighting) -> Reading:
    """Blind if it was a ticker's, and read again if the layout has since been put right."""
    reading, board, parts = sighting
    if not board or board not in boards.boards:
        return Reading(reading.time_s)
    if parts == board.parts:
        return reading
    again = board.read(reading.time_s, video.at(reading.time_s).rgb())
    return reading if again.blind else again


def _read_gaps(video: Video, boards: Scoreboards, keys: list[Reading]) -> list[Reading]:
    """Read on from each key frame until the next one holds no surprise."""
    # Among a few key frames, a stop or a cut can pass for another speed.
    speed = fit_map(_table(keys)).speed if len(keys) > 20 else 1.0
    readings = []
    for left, right in itertools.pairwise([*keys, None]):
        assert left
        if right and _is_predictable(left, right, speed):
            continue
        end_s = right.time_s if right else math.inf
        for reading in _read_closely(video, boards, left.time_s, end_s):
            readings.append(reading)
            # Twice, since one misread can look like the end of the scoreboard.
            if right and all(_is_predictable(r, right, speed) for r in (left, reading)):
                break
            left = reading
    return readings


def _is_predictable(a: Reading, b: Reading, speed: float) -> bool:
    elapsed_s, drop_s = b.time_s - a.time_s, a.clock_s - b.clock_s
    if elapsed_s > LONGEST_GUESS_S or a.blind != b.blind:
        return False
    return a.blind or drop_s == 0 or abs(drop_s - speed * elapsed_s) < max(a.step_s, 0.3)


def _time_ticks(video: Video, boards: Scoreboards, known: list[Reading]) -> list[Reading]:
    """One tick, timed closely, fixes a whole run to a fraction of a second."""
    readings: list[Reading] = []
    for piece in fit_map(_table(known)).pieces:
        if piece.rate and piece.slack_s > TIMED_S:
            readings += _read_closely(video, boards, piece.start_s, piece.start_s + 2.2)
    return readings


def _read_closely(
    video: Video, boards: Scoreboards, start_s: float, end_s: float
) -> Iterator[Reading]:
    due_s, seen_s = start_s, start_s
    for frame in video.frames(start_s, end_s):
        if frame.time_s >= due_s - SLACK_S:
            reading, _ = boards.read(frame.time_s, frame.rgb())
            yield reading
            seen_s = seen_s if reading.blind else frame.time_s
            coarse = reading.step_s < 1 or frame.time_s - seen_s > COARSE_S  # tenths need no timing
            step_s = COARSE_S if coarse else CLOSE_S
            due_s = step_s * (np.floor((frame.time_s + SLACK_S) / step_s) + 1)
