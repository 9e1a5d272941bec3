"""What the page shows and changes. The sheets are the only state, apart from the undo list."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whodunk.annotate.clips import Clip, candidates_path, read_game, read_guesses
from whodunk.annotate.labels import Mark, VideoLabels
from whodunk.annotate.order import most_useful_first, progress_by_class
from whodunk.annotate.releases import Release, find_releases, release_edit
from whodunk.boxes import CORNERS
from whodunk.errors import UserError
from whodunk.files import atomic
from whodunk.framefile import encode
from whodunk.sheets import read_sheets
from whodunk.sheets.edit import Edit, edit_sheet
from whodunk.video.read import Video

PREPARE = "whodunk run --until detect_players"
MOST_UNDO = 100


@dataclass(frozen=True)
class Change:
    clip: str
    sheet: Path
    before: bytes | None
    after: bytes

    def revert(self) -> None:
        if self.before is None:
            self.sheet.unlink()
            return
        mode = self.sheet.stat().st_mode
        with atomic(self.sheet.resolve()) as draft:
            draft.write_bytes(self.before)
            draft.chmod(mode)


class Desk:
    """`wanted` is the number of supervised clips a class. Use it from one thread at a time."""

    def __init__(self, data: Path, results: Path, wanted: int) -> None:
        self.data, self.results, self.wanted = data, results, wanted
        self.changes: deque[Change] = deque(maxlen=MOST_UNDO)
        self._load()

    def refresh(self) -> None:
        """Take in what a spreadsheet or a run has changed meanwhile."""
        if self._seen != self._stamps():
            self._load()

    def overview(self) -> dict[str, Any]:
        rows = []
        for video, labels in self.labels.items():
            for at, clip in enumerate(labels.clips):
                state = not np.isnan(labels.boxes[at]).all(), labels.annotated[at].all()
                about = clip.name, clip.action, clip.player, self.videos[video].split
                rows.append([*about, *state, self.scores.get(clip.name, np.nan)])
        shown = ["name", "action", "player", "split", "boxed", "done"]
        clips = pd.DataFrame(rows, columns=[*shown, "score"])
        return {
            "queue": most_useful_first(clips, self.wanted)[shown].to_dict("records"),
            "progress": progress_by_class(clips, self.wanted),
        }

    def clip(self, name: str, version: str | None = None) -> Clip:
        clip = self.clips.get(name)
        if clip is None or version not in (None, clip.version):
            raise UserError(f"Clip {name} is gone, or was cut again. Reload the page.")
        return clip

    def describe(self, clip: Clip) -> dict[str, Any]:
        boxes, same = clip.candidates()
        guess = self.guesses.get(clip.name)
        shown = ("name", "video", "action", "player", "event_s", "size", "version")
        return {name: getattr(clip, name) for name in shown} | {
            "split": self.videos[clip.video].split,
            "times_s": clip.times_s.tolist(),
            "candidates": [_listed(frame) for frame in boxes],
            "same": same.tolist(),
            "guess": None if guess is None else _listed(guess[CORNERS].to_numpy()),
            "note": "" if candidates_path(clip.frames_path) else f"For candidates: {PREPARE}",
            **self.state(clip),
        }

    def state(self, clip: Clip) -> dict[str, Any]:
        labels = self.labels[clip.video]
        return {
            "marks": labels.marks(clip),
            "given": labels.given(clip).tolist(),
            "release_s": self.releases[clip].time_s,
        }

    def picture(self, clip: Clip, time_s: float) -> bytes:
        """Any moment of the clip's video, to look for a release outside its frames."""
        video = self._video(self.videos[clip.video].path)
        return encode(video.at(min(time_s, video.duration_s)).rgb(), 85).tobytes()

    def mark(self, clip: Clip, marks: Mapping[int, Mark]) -> None:
        if not set(marks) <= set(range(len(clip.times_s))):
            raise UserError(f"Clip {clip.name} has no such frame. Reload the page.")
        self._save(clip, "boxes.csv", self.labels[clip.video].edit(clip, marks))

    def move_release(self, clip: Clip, time_s: float) -> None:
        """Boxes belong to moments of the video, so they stay as they are."""
        video = self._video(self.videos[clip.video].path)
        if not 0 <= time_s <= video.duration_s:
            raise UserError(f"{time_s:.2f} s is outside {clip.video}. Step back into it.")
        time_s = round(video.at(time_s).time_s, 4)
        self._save(clip, "events.csv", release_edit(clip, self.releases[clip], time_s))

    def undo(self) -> str:
        """The name of the clip whose change was taken back."""
        if not self.changes:
            raise UserError("There is nothing to undo.")
        last = self.changes[-1]
        if not last.sheet.exists() or last.sheet.read_bytes() != last.after:
            raise UserError(f"{last.sheet} was edited elsewhere since, and undo would lose that.")
        self.changes.pop().revert()
        self._read_sheets(self.clips.get(last.clip))
        return last.clip

    def _save(self, clip: Clip, name: str, edit: Edit) -> None:
        if edit == Edit():
            return
        sheet = self.data / name
        before = sheet.read_bytes() if sheet.exists() else None
        edit_sheet(sheet, edit)
        change = Change(clip.name, sheet, before, sheet.read_bytes())
        try:
            self._read_sheets(clip)
        except UserError:  # such as two events at one moment: never leave a sheet unreadable
            change.revert()
            raise
        self.changes.append(change)

    def _stamps(self) -> list[tuple[Path, int, int]]:
        paths = [*self.data.glob("*.csv"), *self.results.glob("predictions.csv")]
        paths += self.results.glob("frames/[!.]*.h5")
        return sorted((path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths)

    def _load(self) -> None:
        self._video = lru_cache(1)(Video)  # kept open, so that a step forward needs no seek
        self._frame_times = cache(_frame_times)
        files = self.results.glob("frames/[!.]*.h5")
        self._cut = {path.stem: read_game(path) for path in sorted(files)}
        self._read_sheets()
        if not self.clips:
            raise UserError(f"There are no clips in {self.results} yet. Make them with: {PREPARE}")
        self.guesses = read_guesses(self.results / "predictions.csv", list(self.clips.values()))
        self.scores = {name: rows.score.mean() for name, rows in self.guesses.items()}

    def _read_sheets(self, changed: Clip | None = None) -> None:
        """After a change to one clip, only the labels of its video are worked out again."""
        seen, sheets = self._stamps(), read_sheets(self.data)
        self.videos = {row.video: row for row in sheets.videos.itertuples()}
        if changed is None:
            self.releases: dict[Clip, Release] = {}
            self.labels: dict[str, VideoLabels] = {}
        for video in [changed.video] if changed else self.videos:
            game, path = self.videos[video].game, self.videos[video].path
            cut = [clip for clip in self._cut.get(game, []) if clip.video == video]
            releases = find_releases(cut, sheets.events[sheets.events.game == game])
            if not releases:
                continue
            rows = sheets.boxes[sheets.boxes.video == video]
            if rows.time_s.isna().any():
                rows = rows.assign(
                    time_s=rows.time_s.fillna(rows.frame.map(self._frame_times(path)))
                )
            self.releases |= releases
            times = {clip: release.time_s for clip, release in releases.items()}
            self.labels[video] = VideoLabels(rows.dropna(subset="time_s"), times)
        self.clips = {clip.name: clip for clip in self.releases}
        self._seen = seen


def _frame_times(path: str) -> pd.Series:
    with Video(path) as video:
        return pd.Series(video.frame_times())


def _listed(boxes: np.ndarray) -> list[list[float] | None]:
    return [None if np.isnan(box).any() else box.round(1).tolist() for box in boxes]
