"""The table of a game: a row for each shot of the play-by-play, placed or not."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from whodunk.basketball.alignment.release import Release, choose_releases
from whodunk.basketball.alignment.scores import (
    check_scores,
    with_periods,
    without_false_scores,
    without_other_games,
)
from whodunk.basketball.alignment.windows import STEP_S, Window, find_windows
from whodunk.basketball.scoreboard.notation import QUARTERS
from whodunk.basketball.scoreboard.scan import read_clock
from whodunk.basketball.scoreboard.timemap import TimeMap, fit_map
from whodunk.basketball.settings import AlignSettings
from whodunk.core.progress import progress
from whodunk.errors import UserError
from whodunk.io.video.read import Video
from whodunk.vision.observer import Stretch

if TYPE_CHECKING:
    from whodunk.basketball.shots.finder import ShotFinder

logger = logging.getLogger(__name__)

VERDICT = ["time_s", "status", "confidence", "reason"]
COLUMNS = ["play_id", "action", *VERDICT, "player", "video", "speed", "doubt"]
PLACED, UNSURE, OTHER_GAME, ABSENT = STATUSES = "placed", "unsure", "other-game", "absent"
MIN_PRESENCE = 2 / 3
BEFORE_S, AFTER_S = 0.5, 1.3  # of game time around a window, to see the set-up and the flight


@dataclass(frozen=True)
class ClockedVideo:
    name: str
    path: str | Path
    timemap: TimeMap


def align_videos(
    paths: Sequence[str | Path], shots: pd.DataFrame, settings: AlignSettings
) -> pd.DataFrame:
    """Read the clocks of one game's videos, and place its shots in them."""
    footage = [ClockedVideo(str(path), path, fit_map(read_clock(path, settings))) for path in paths]
    return place_shots(footage, shots, settings)


def place_shots(
    footage: Sequence[ClockedVideo], shots: pd.DataFrame, settings: AlignSettings
) -> pd.DataFrame:
    """`shots` should hold both teams', as each shot helps to place its neighbours."""
    shots = shots.reset_index(drop=True).astype(
        {"period": int, "home_score": float, "away_score": float}
    )
    shots["board_period"] = _board_periods(shots)
    reason = "no video shows this moment of the game"
    if not any(video.timemap.pieces for video in footage):
        reason = "no scoreboard was found"
    rows = [{"row": row, "status": ABSENT, "reason": reason, "video": ""} for row in shots.index]
    for video in footage:
        rows += [{**row, "video": video.name} for row in _search(video, shots, settings)]
    found = pd.DataFrame(rows, columns=["row", *VERDICT, "video"])
    found = found.astype({"time_s": float, "confidence": float})
    found["rank"] = found.status.map(STATUSES.index)
    found = found.sort_values(["rank", "confidence"], ascending=[True, False], kind="stable")
    table = shots.join(found.drop_duplicates("row").set_index("row"))
    logger.info("Placed %d of %d shots.", (table.status == PLACED).sum(), len(table))
    table = _with_speeds(table, footage).reindex(columns=COLUMNS)
    texts = dict.fromkeys(["play_id", "action", "player", "doubt"], "")
    table = table.astype(dict.fromkeys(texts, str)).fillna(texts | {"confidence": 0})
    return table.round({"time_s": 2, "confidence": 2})


def _with_speeds(table: pd.DataFrame, footage: Sequence[ClockedVideo]) -> pd.DataFrame:
    """A fast or slow video without shots gets a row too, as events.csv may have events in it."""
    speeds = {video.name: video.timemap.speed for video in footage}
    unused = [name for name in speeds if speeds[name] != 1 and name not in set(table.video)]
    if unused:
        rows = pd.DataFrame({"video": unused, "status": ABSENT, "reason": "this video has no shot"})
        table = pd.concat([table, rows], ignore_index=True)
    return table.assign(speed=table.video.map(speeds).astype(float).fillna(1.0))


def refuse_other_game(table: pd.DataFrame, game: str) -> None:
    """Stop when the whole game is the wrong one. A few shots could be a misread score."""
    foreign = table[table.status == OTHER_GAME]
    if len(foreign) >= 5 and PLACED not in set(table.status):
        raise UserError(
            f"The videos of {game} are not the game of its play-by-play: "
            f"in {foreign.video.iloc[0]}, {foreign.reason.iloc[0]}. "
            "Check the `plays` column of videos.csv."
        )


def _board_periods(shots: pd.DataFrame) -> pd.Series:
    """Periods as scoreboards are read: the first overtime is 5, after two halves too."""
    overtime = shots.period - shots.regulation_periods
    return shots.period.where(overtime <= 0, QUARTERS + overtime)


def _search(footage: ClockedVideo, shots: pd.DataFrame, settings: AlignSettings) -> Iterator[dict]:
    if not footage.timemap.pieces:
        return
    timemap = with_periods(without_false_scores(footage.timemap, shots), shots)
    if all(np.isnan(piece.period) for piece in timemap.pieces):
        logger.warning("%s has a clock, but no period or scores that can be read.", footage.name)
    windows = find_windows(shots, timemap)
    agree = check_scores(shots, windows, timemap)
    if agree.mean() < 0.5:
        reason = (
            f"the score on screen differs from ESPN's at {(~agree).sum()} of {len(agree)} shots"
        )
        logger.warning("%s shows another game: %s.", footage.name, reason)
        yield from ({"row": row, "status": OTHER_GAME, "reason": reason} for row in windows)
        return
    windows, speed = find_windows(shots, without_other_games(timemap, shots)), timemap.speed
    with Video(footage.path) as video:
        groups = _neighbours(windows)
        for group in progress(groups, len(groups), "plays"):
            releases = _find_releases(
                video, shots.action[group].tolist(), [windows[r] for r in group], speed
            )
            for row, release in zip(group, releases, strict=True):
                yield {"row": row, **_verdict(release, releases, settings)}


def _find_releases(
    video: Video, actions: list[str], windows: list[Window], speed: float
) -> list[Release]:
    parts = (Stretch(video, *ends_s, speed) for ends_s in _stretches(windows, speed))
    peaks = [replace(peak, tracks=None) for part in parts for peak in _finder().search(part)]
    return choose_releases(actions, windows, peaks, speed)


@cache
def _finder() -> "ShotFinder":
    from whodunk.basketball.shots.finder import ShotFinder  # torch, which the clock does without

    return ShotFinder()


def _neighbours(windows: dict[int, Window]) -> list[list[int]]:
    """Runs of shots whose windows overlap, which must be placed together."""
    groups: list[list[int]] = []
    for row, window in windows.items():
        earlier = [windows[other].steps for other in groups[-1]] if groups else []
        if any(steps[0] <= window.steps[-1] and window.steps[0] <= steps[-1] for steps in earlier):
            groups[-1].append(row)
        else:
            groups.append([row])
    return groups


def _stretches(windows: list[Window], speed: float) -> list[tuple[float, float]]:
    times_s = np.unique(np.concatenate([window.steps for window in windows])) * STEP_S
    parts = np.split(times_s, np.flatnonzero(np.diff(times_s) > (BEFORE_S + AFTER_S) / speed) + 1)
    return [(max(part[0] - BEFORE_S / speed, 0), part[-1] + AFTER_S / speed) for part in parts]


def _verdict(release: Release, group: list[Release], settings: AlignSettings) -> dict:
    rival = max(
        (r for r in group if abs(r.time_s - release.time_s) < 0.15), key=lambda r: r.confidence
    )
    evidence = "the release is seen" if release.seen else "no release is seen; it is likeliest"
    if release.presence < MIN_PRESENCE and not release.seen:
        status, reason = ABSENT, "the release is probably outside the video, or out of view"
    elif rival is not release:
        status, reason = UNSURE, f"another shot has a better claim to {release.time_s:.2f} s"
    elif release.confidence < settings.min_confidence:
        status, reason = UNSURE, f"its confidence is too low; {evidence} at {release.time_s:.2f} s"
    else:
        status, reason = PLACED, f"{evidence} here"
    time_s = release.time_s if status == PLACED else np.nan
    return {"time_s": time_s, "status": status, "confidence": release.confidence, "reason": reason}
