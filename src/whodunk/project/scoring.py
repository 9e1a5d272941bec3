"""Scoring a file of boxes on the study's frames, from the sheets and without any network."""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.core.actions import in_order
from whodunk.errors import UserError
from whodunk.grounding.clips import sample_times, window
from whodunk.grounding.events import list_events, rough_rows
from whodunk.grounding.labels import true_boxes
from whodunk.grounding.methods import NO_DRAW, method_runs, read_method
from whodunk.grounding.scores import tally
from whodunk.grounding.targets import box_hits
from whodunk.io.csvfile import read_csv
from whodunk.io.sheets import Sheets, read_sheets
from whodunk.io.video.read import Video
from whodunk.project.config import Config
from whodunk.project.labelling import searched_games
from whodunk.project.sport_choice import settle_sport
from whodunk.project.sports import BUILT_IN_ACTIONS

COLUMNS = ["split", "action", "accuracy", "frames", "level", "repeat"]
UNKNOWN = "unknown"  # the class of a found shot that has none
log = logging.getLogger(__name__)


def score_file(path: str | Path, config: Config) -> pd.DataFrame:
    """A row for each split and action, and `overall`. Each run of the file has its own rows."""
    sheets = read_sheets(config.sheets_folder, BUILT_IN_ACTIONS)
    config = settle_sport(config, sheets)[0]
    rows = read_method(path, sheets, config.protocol)
    events = _boxed_events(sheets, config)
    clips = events[events["clip"] != ""].reset_index(drop=True)
    times_s = _sampled_times(clips, sheets, config)
    truth = true_boxes(sheets, clips, times_s, events)[0]
    if not (visible := ~np.isnan(truth[..., 0])).any():
        raise _no_truth(sheets)
    names = clips.action.replace("", UNKNOWN)
    classes = in_order(names, BUILT_IN_ACTIONS)
    actions = np.array([classes.index(name) for name in names])
    has_draws = (rows.repeat != NO_DRAW).any()
    draws = _result(config, "draws.csv") if has_draws else pd.DataFrame(columns=["clip", "repeat"])

    scores = []
    for run in method_runs(rows, clips, times_s):
        withheld = ~clips["clip"].isin(draws["clip"][draws.repeat == run.repeat])
        hits, named = box_hits(run.boxes, truth), [run.level, run.repeat]
        for split in ("train", "test"):
            scored = visible & (withheld & (clips.split == split)).to_numpy()[:, None]
            scores += [
                [split, action or "overall", accuracy, frames, *named]
                for action, accuracy, frames in tally(hits, scored, actions, classes)
            ]
            if missing := np.isnan(run.boxes[scored, 0]).sum():
                message = "%d of %d frames of the %s split have no box, and count as wrong."
                log.warning(message, missing, scored.sum(), split)
    table = pd.DataFrame(scores, columns=COLUMNS)
    return table.replace({"repeat": {NO_DRAW: None}}) if has_draws else table.iloc[:, :4]


def _boxed_events(sheets: Sheets, config: Config) -> pd.DataFrame:
    """Those of the videos with true boxes. Only a run knows the times that it has to find."""
    videos, games = sheets.videos, set(sheets.boxes.game)
    logged, rough = videos.game[videos.plays != ""], rough_rows(sheets.events).game
    found = games & {*logged, *rough, *searched_games(config, sheets)}
    timed = sorted((games - found) & set(sheets.events.game))
    parts = [list_events(sheets, game) for game in timed]
    if found:
        listed = _result(config, "events.csv")
        if absent := found - set(listed.game):
            log.warning(
                "The results have no event of %s, so its boxes are not scored. Add its shots to "
                "events.csv, if need be, and run the workflow again.",
                min(absent),
            )
        parts.append(listed[listed.game.isin(found)])
    if not parts:
        raise _no_truth(sheets)
    events = pd.concat(parts, ignore_index=True)
    return events[events.video.isin(sheets.boxes.video)]


def _sampled_times(clips: pd.DataFrame, sheets: Sheets, config: Config) -> np.ndarray:
    """[clips, T]: the times of the frames that cutting samples, with none of them decoded."""
    paths = sheets.paths
    times_s = np.empty((len(clips), config.clips.frames))
    for name, own in clips.groupby("video"):
        with Video(paths[name]) as video:
            known_s = video.frame_times()
            for clip in own.itertuples():
                span = window(video, clip.time_s, config.clips, getattr(clip, "speed", 1.0))
                wanted_s = sample_times(*span, config.clips)
                times_s[clip.Index] = known_s[np.abs(known_s - wanted_s[:, None]).argmin(1)]
    return times_s


def _result(config: Config, name: str) -> pd.DataFrame:
    path, sheet = config.results / name, config.sheets_folder / "events.csv"
    if not path.is_file():
        raise UserError(f"Scoring this file needs {path}. Make it with `whodunk run {path}`.")
    if sheet.is_file() and sheet.stat().st_mtime > path.stat().st_mtime:
        log.warning(
            "%s is older than %s. `whodunk run %s` brings it up to date.", path, sheet, path
        )
    return read_csv(path)


def _no_truth(sheets: Sheets) -> UserError:
    return UserError(
        f"No clip has a true box in {sheets.folder / 'boxes.csv'}, so there is nothing to score "
        "against. Add some with `whodunk annotate`."
    )
