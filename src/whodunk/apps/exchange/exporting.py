"""What `whodunk export` writes in each format."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from whodunk.apps.exchange.ava import write_ava
from whodunk.apps.exchange.boxes import sheet_boxes
from whodunk.apps.exchange.coco import picture_names, write_coco
from whodunk.apps.exchange.cvat import write_cvat
from whodunk.apps.exchange.library import Library, ListedVideo
from whodunk.apps.exchange.reel import write_reel
from whodunk.apps.exchange.selection import only_made, read_predictions, select
from whodunk.apps.exchange.sportscode import write_sportscode
from whodunk.core.actions import in_order
from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError
from whodunk.io.csvfile import read_csv, write_csv
from whodunk.io.sheets import read_sheets
from whodunk.io.sheets.columns import COLUMNS
from whodunk.project.sports import BUILT_IN_ACTIONS


class Export:
    """`filters` choose clips by column, and `made` keeps the shots that went in.

    Nothing is written if any of the files exists already, unless `overwrite` is set.
    """

    def __init__(
        self,
        data: Path,
        results: Path,
        target: Path,
        filters: Mapping[str, Sequence[str]],
        made: bool = False,
        overwrite: bool = False,
    ) -> None:
        self.results, self.target, self.filters, self.made = results, target, filters, made
        self.overwrite = overwrite
        self.sheets = read_sheets(data, BUILT_IN_ACTIONS)
        self.library = Library(self.sheets)

    def cvat(self, predicted: bool) -> None:
        for path, rows, footage in self._each_video(self._boxes(predicted)):
            write_cvat(path, rows, footage)

    def coco(self, predicted: bool, pictures: Path | None) -> None:
        path, boxes = self._file(".json"), self._boxes(predicted)
        if pictures:
            self._require_writable(pictures / name for name in picture_names(boxes, self.library))
        write_coco(path, boxes, self.library, pictures)

    def csv(self) -> None:
        write_csv(
            self._predictions(), sys.stdout if str(self.target) == "-" else self._file(".csv")
        )

    def ava(self) -> None:
        classes = in_order(
            read_predictions(self.results).action, BUILT_IN_ACTIONS
        )  # the same ids under any filter
        path = self._file(".csv")
        label_map = path.with_suffix(".pbtxt")
        self._require_writable([label_map])
        write_ava(path, label_map, self._predictions(), self.library, classes)

    def sportscode(self, before_s: float, after_s: float) -> None:
        for path, rows, footage in self._each_video(self._predictions()):
            write_sportscode(path, rows, footage, before_s, after_s)

    def reel(self, before_s: float, after_s: float) -> None:
        write_reel(self._file(".mp4"), self._predictions(), self.library, before_s, after_s)

    def _predictions(self) -> pd.DataFrame:
        rows = select(read_predictions(self.results), self.filters)
        return only_made(rows, self.results) if self.made else rows

    def _boxes(self, predicted: bool) -> pd.DataFrame:
        if predicted:
            rows = self._predictions().dropna(subset=CORNERS)
            return rows.assign(actor=rows["clip"], visible=True)
        if self.made or {"player", "team"} & set(self.filters):
            raise UserError("boxes.csv knows no players, teams or results. Add --predicted.")
        listed = self.results / "events.csv"
        rows = sheet_boxes(self.sheets, read_csv(listed) if listed.exists() else self.sheets.events)
        splits = dict(zip(self.sheets.videos.video, self.sheets.videos.split, strict=True))
        return select(rows.assign(split=rows.video.map(splits)), self.filters)

    def _file(self, suffix: str) -> Path:
        if self.target.suffix.lower() != suffix:
            raise UserError(f"This format is one {suffix} file. Give a name that ends so.")
        self._require_writable([self.target])
        return self.target

    def _require_writable(self, paths: Iterable[Path]) -> None:
        own = [*(self.sheets.folder / name for name in COLUMNS), *self.sheets.videos.path]
        own += [
            *self.sheets.videos.plays,
            self.results / "predictions.csv",
            self.results / "events.csv",
        ]
        protected = set(map(os.path.realpath, own))
        for path in paths:
            if os.path.realpath(path) in protected:
                raise UserError(f"{path} is one of the project's own files. Give another name.")
            if path.exists() and not self.overwrite:
                raise UserError(f"{path} exists already. Give another name, or add --overwrite.")

    def _each_video(self, rows: pd.DataFrame) -> list[tuple[Path, pd.DataFrame, ListedVideo]]:
        """A target that ends in .xml takes a single video, and a folder any number."""
        single = self.target.suffix.lower() == ".xml"
        if single and (count := rows.video.nunique()) > 1:
            raise UserError(
                f"This format has a file a video, and there are {count}. Give a folder."
            )
        files = []
        for video, its_rows in rows.groupby("video"):
            footage = self.library[str(video)]
            path = self.target if single else self.target / f"{footage.name}.xml"
            files.append((path, its_rows, footage))
        self._require_writable(path for path, _, _ in files)
        return files
