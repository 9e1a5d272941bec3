"""The model's predictions under the corrections of both sheets."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.apps.exchange.corrections import corrected, drawn_boxes
from whodunk.apps.exchange.events import current_events, in_game_order
from whodunk.apps.exchange.play import Play
from whodunk.apps.exchange.selection import Selection
from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError
from whodunk.grounding.merging import SAME_SHOT_S
from whodunk.io.csvfile import read_csv
from whodunk.io.sheets import Sheets
from whodunk.io.sheets.columns import DETAILS
from whodunk.project.config import Config

UNPLACED = "no shot was found within"  # starts the reason of a rough event
log = logging.getLogger(__name__)


class Review:
    """The chosen events. With `model_only`, boxes.csv is not looked at."""

    def __init__(
        self, config: Config, sheets: Sheets, selection: Selection, model_only: bool
    ) -> None:
        self.paths = sheets.paths
        self.predictions = _read_predictions(config.results, sheets)
        if model_only:
            sheets = replace(sheets, boxes=sheets.boxes[:0])
        events = current_events(config, sheets)
        if count := events.reason.str.startswith(UNPLACED).sum():
            log.warning("Rough events left out, as no run has found their shot: %d.", count)
        kept = _with_clips(in_game_order(events[events.status == "kept"]), self.predictions)
        if gone := len(set(self.predictions["clip"]) - set(kept["clip"])):
            log.info("Clips left out, as the sheets drop or no longer list them: %d.", gone)
        kept = selection.by_name(kept)
        own = events[events.game.isin(kept.game)]
        self.drawn = drawn_boxes(sheets, own, config.clips)
        kept = kept.assign(corrected=kept.index.isin(self.drawn), event_confidence=kept.confidence)
        lower = np.fmin(kept.confidence, kept["clip"].map(_box_confidence(self.predictions)))
        self.events = selection.by_confidence(kept.assign(confidence=lower.mask(kept.corrected, 1)))
        if count := self.events.corrected.sum():
            log.info("Clips with the boxes of boxes.csv, in place of the model's: %d.", count)
        if count := (self.events["clip"] == "").sum():
            log.warning("Events without the model's boxes until the next `whodunk run`: %d.", count)

    def plays(self) -> list[Play]:
        """In game order."""
        by_clip = dict(list(self.predictions.groupby("clip")))
        plays = []
        for index, about in zip(self.events.index, self.events.to_dict("records"), strict=True):
            frames = by_clip.get(about["clip"], self.predictions[:0])
            guessed = frames[["time_s", *CORNERS]].assign(visible=frames.x1.notna())
            plays.append(Play(about, self.paths[about["video"]], self.drawn.get(index, guessed)))
        return plays

    def frames(self) -> pd.DataFrame:
        """Rows of predictions.csv, in its order."""
        events = self.events[self.events["clip"] != ""]
        if events.empty:
            raise UserError("None of these events has predictions yet. Run `whodunk run`.")
        rows = self.predictions[self.predictions["clip"].isin(events["clip"])]
        drawn = {clip: self.drawn[i] for i, clip in events["clip"].items() if i in self.drawn}
        clips = rows.groupby("clip", sort=False)
        rows = pd.concat(corrected(its, drawn[c]) if c in drawn else its for c, its in clips)
        now = events.set_index("clip")
        columns = ["action", *DETAILS, "event_confidence", "corrected"]
        return rows.assign(**{name: rows["clip"].map(now[name]) for name in columns})


def _read_predictions(results: Path, sheets: Sheets) -> pd.DataFrame:
    path = results / "predictions.csv"
    if not path.exists():
        raise UserError(
            f"There is no {path} yet. Make it with `whodunk run`. "
            "Without a project, `whodunk reel VIDEO` makes a reel."
        )
    rows = read_csv(path)
    if unlisted := set(rows.game) - set(sheets.videos.game):
        raise UserError(
            f"The results hold game {min(unlisted)}, but videos.csv does not. Run `whodunk run`."
        )
    return rows


def _with_clips(events: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    """`clip` names the predicted clip at each event's moment, or is empty. Each is used once."""
    clips = predictions.drop_duplicates("clip")[["video", "event_s", "clip"]]
    pairs = events[["video", "time_s"]].reset_index().merge(clips, on="video")
    pairs = pairs.assign(gap_s=(pairs.time_s - pairs.event_s).abs())
    pairs = pairs[pairs.gap_s < SAME_SHOT_S].sort_values("gap_s", kind="stable")
    names = pairs.drop_duplicates("index").drop_duplicates("clip").set_index("index")["clip"]
    return events.assign(clip=names.reindex(events.index, fill_value=""))


def _box_confidence(predictions: pd.DataFrame) -> pd.Series:
    """By clip. It is 0 where nobody was found, and NaN where the model is not calibrated."""
    clips = predictions.reindex(columns=["clip", "x1", "confidence"]).groupby("clip")
    return clips.confidence.max().where(clips.x1.count() > 0, 0)
