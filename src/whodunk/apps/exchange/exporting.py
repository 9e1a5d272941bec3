"""What `whodunk export` writes in each format."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from whodunk.apps.exchange.ava import write_ava
from whodunk.apps.exchange.boxes import UNNAMED, sheet_boxes
from whodunk.apps.exchange.coco import picture_names, write_coco
from whodunk.apps.exchange.cvat import write_cvat
from whodunk.apps.exchange.events import current_events
from whodunk.apps.exchange.library import Library
from whodunk.apps.exchange.review import Review
from whodunk.apps.exchange.selection import Selection
from whodunk.apps.exchange.sportscode import write_sportscode
from whodunk.core.actions import in_order
from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError
from whodunk.io.csvfile import write_csv
from whodunk.io.sheets import read_sheets, roster
from whodunk.io.sheets.columns import COLUMNS
from whodunk.project.config import Config
from whodunk.project.sport_choice import settle_sport
from whodunk.project.sports import BUILT_IN_ACTIONS


class Export:
    """`predicted` asks for the model's own boxes, and none of boxes.csv.

    Nothing is written if any of the files exists already, unless `overwrite` is set.
    """

    def __init__(
        self, config: Config, target: Path, selection: Selection, predicted: bool, overwrite: bool
    ) -> None:
        self.sheets = read_sheets(config.sheets_folder, BUILT_IN_ACTIONS)
        self.config, self.library = settle_sport(config, self.sheets)[0], Library(self.sheets)
        self.target, self.selection = target, selection
        self.predicted, self.overwrite = predicted, overwrite

    def cvat(self) -> None:
        boxes = self._boxes()
        for video, path in self._each_video(boxes.video).items():
            write_cvat(path, boxes[boxes.video == video], self.library[video])

    def coco(self, pictures: Path | None) -> None:
        path, boxes = self._file(".json"), self._boxes()
        if pictures:
            self._require_writable(pictures / name for name in picture_names(boxes, self.library))
        write_coco(path, boxes, self.library, pictures)

    def csv(self) -> None:
        target = sys.stdout if str(self.target) == "-" else self._file(".csv")
        write_csv(self._review(self.predicted).frames(), target)

    def ava(self) -> None:
        """Detections are there to be scored, so no true box gets among them."""
        path = self._file(".csv")
        self._require_writable([label_map := path.with_suffix(".pbtxt")])
        review = self._review(model_only=True)
        rows = _named(review.frames())
        known = in_order(_named(review.predictions).action, BUILT_IN_ACTIONS)
        classes = [*known, *sorted(set(rows.action) - set(known))]  # the same ids under any filter
        write_ava(path, label_map, rows, self.library, classes)

    def sportscode(self, before_s: float, after_s: float) -> None:
        plays = self._review(self.predicted).plays()
        for video, path in self._each_video(play.about["video"] for play in plays).items():
            own = [play for play in plays if play.about["video"] == video]
            write_sportscode(path, own, self.library[video].duration_s, before_s, after_s)

    def reel(self, before_s: float, after_s: float) -> None:
        from whodunk.apps.exchange.reel import write_reel  # the networks take long to import

        path = self._file(".mp4")
        plays = self._review(self.predicted).plays()
        write_reel(path, plays, self.config.detect, before_s, after_s)

    def _review(self, model_only: bool) -> Review:
        return Review(self.config, self.sheets, self.selection, model_only)

    def _boxes(self) -> pd.DataFrame:
        if self.predicted:
            rows = _named(self._review(model_only=True).frames()).dropna(subset=CORNERS)
            return rows.assign(actor=rows["clip"], visible=True)
        if self.selection.min_confidence:
            raise UserError("The boxes of boxes.csv have no confidence. Add --predicted.")
        rows = sheet_boxes(self.sheets, current_events(self.config, self.sheets))
        splits = dict(zip(self.sheets.videos.video, self.sheets.videos.split, strict=True))
        return self.selection.by_name(rows.assign(split=rows.video.map(splits)))

    def _file(self, suffix: str) -> Path:
        if self.target.suffix.lower() != suffix:
            raise UserError(f"This format is one {suffix} file. Give a name that ends so.")
        self._require_writable([self.target])
        return self.target

    def _require_writable(self, paths: Iterable[Path]) -> None:
        own = [
            *(self.sheets.folder / name for name in (*COLUMNS, roster.FILE)),
            *self.sheets.videos.path,
        ]
        own += [
            *self.sheets.videos.plays,
            *(self.config.results / name for name in ("predictions.csv", "events.csv")),
        ]
        protected = set(map(os.path.realpath, own))
        for path in paths:
            if os.path.realpath(path) in protected:
                raise UserError(f"{path} is one of the project's own files. Give another name.")
            if path.exists() and not self.overwrite:
                raise UserError(f"{path} exists already. Give another name, or add --overwrite.")

    def _each_video(self, videos: Iterable[str]) -> dict[str, Path]:
        """A target that ends in .xml takes a single video, and a folder any number."""
        files = {video: self.target / f"{self.library[video].name}.xml" for video in set(videos)}
        if self.target.suffix.lower() == ".xml":
            if len(files) > 1:
                raise UserError(
                    f"This format has a file a video, and there are {len(files)}. Give a folder."
                )
            files = dict.fromkeys(files, self.target)
        self._require_writable(sorted(files.values()))
        return files


def _named(rows: pd.DataFrame) -> pd.DataFrame:
    """For formats in which each box needs a class."""
    return rows.assign(action=rows.action.replace("", UNNAMED))
