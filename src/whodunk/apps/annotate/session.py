"""What the page shows and changes. The sheets are the only state, apart from the undo list."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whodunk.apps.annotate.clips import Clip, detections_path, read_game, read_guesses
from whodunk.apps.annotate.labels import COLUMNS, Mark, VideoLabels
from whodunk.apps.annotate.marking import mark_frames
from whodunk.apps.annotate.order import most_useful_first, progress_by_class
from whodunk.apps.annotate.releases import EventTime, check_releases, find_releases, release_edit
from whodunk.core.boxes import CORNERS
from whodunk.core.provenance import digest
from whodunk.errors import UserError
from whodunk.io.images import encode
from whodunk.io.sheets import read_sheets
from whodunk.io.sheets.box_tracks import SAME_MOMENT_S
from whodunk.io.sheets.edit import Snapshot, read_content, replace_content
from whodunk.io.video.read import Video
from whodunk.project.sports import BUILT_IN_ACTIONS

PREPARE = "whodunk run --until detect_players"
MAX_UNDO = 100
SHEETS = ("videos.csv", "events.csv", "boxes.csv")


@dataclass(frozen=True)
class Change:
    clip: Clip
    sheet: Path
    before: bytes | None
    after: bytes | None

    def apply(self) -> None:
        replace_content(self.sheet, self.before, self.after)

    def revert(self) -> None:
        replace_content(self.sheet, self.after, self.before)


class Session:
    """`wanted` is the number of supervised clips a class. Use it from one thread at a time."""

    releases: dict[Clip, EventTime]
    _boxes: Snapshot
    _events: Snapshot
    _sheets_seen: dict[Path, bytes | None]

    def __init__(self, data: Path, results: Path, wanted: int) -> None:
        self.data, self.results, self.wanted = data, results, wanted
        self.changes: deque[Change] = deque(maxlen=MAX_UNDO)
        self.labels: dict[str, VideoLabels] = {}
        self._load()

    def refresh(self) -> None:
        """Take in what a spreadsheet or a run has changed meanwhile."""
        if self._results_seen != self._stamps():
            self._load()
        elif any(read_content(path) != seen for path, seen in self._sheets_seen.items()):
            self._read_sheets()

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
        boxes = clip.candidates()
        guess = self.guesses.get(clip.name)
        shown = ("name", "video", "action", "player", "event_s", "size", "version")
        return {name: getattr(clip, name) for name in shown} | {
            "split": self.videos[clip.video].split,
            "times_s": clip.times_s.tolist(),
            "candidates": [_listed(frame) for frame in boxes],
            "guess": None if guess is None else _listed(guess[CORNERS].to_numpy()),
            "note": "" if detections_path(clip.frames_path) else f"For candidates: {PREPARE}",
            **self.state(clip),
        }

    def state(self, clip: Clip) -> dict[str, Any]:
        """`revision` lets a request say which state the user was looking at."""
        labels = self.labels[clip.video]
        shown = labels.shown(clip)
        gaps_s = np.abs(shown.time_s.to_numpy() - clip.times_s[:, None])
        noted_s = [
            row.frame_s for row in shown.itertuples() if self._boxes.has_own_cells(row.Index)
        ]
        state = {
            "marks": labels.marks(clip),
            "given": (gaps_s <= SAME_MOMENT_S).any(1).tolist(),  # not merely between two rows
            "noted": np.isin(clip.times_s, noted_s).tolist(),  # with cells in the user's columns
            "release_s": self.releases[clip].time_s,
        }
        return state | {"revision": digest(repr([state, sorted(shown.time_s)]))}

    def picture(self, clip: Clip, time_s: float) -> bytes:
        """Any moment of the clip's video, to look for a release outside its frames."""
        video = self._video(self.videos[clip.video].path)
        return encode(video.at(min(time_s, video.duration_s)).rgb(), 85).tobytes()

    def mark(self, clip: Clip, marks: Mapping[int, Mark]) -> None:
        if not set(marks) <= set(range(len(clip.times_s))):
            raise UserError(f"Clip {clip.name} has no such frame. Reload the page.")
        edit, labels = mark_frames(self.labels[clip.video], clip, marks, self._boxes.next_id)
        if labels.rows.sort_index().equals(self.labels[clip.video].rows.sort_index()):
            return
        after = self._boxes.edited(edit)
        change = Change(clip, after.path, self._boxes.content, after.content)
        change.apply()
        self.changes.append(change)
        # Rows keep their ids, so the other videos' labels hold and the sheet is not read again.
        self._boxes, self.labels[clip.video] = after, labels
        self._sheets_seen[after.path] = after.content

    def move_release(self, clip: Clip, time_s: float) -> None:
        """Boxes belong to moments of the video, so they stay as they are."""
        video = self._video(self.videos[clip.video].path)
        if not 0 <= time_s <= video.duration_s:
            raise UserError(f"{time_s:.2f} s is outside {clip.video}. Step back into it.")
        time_s = round(video.at(time_s).time_s, 4)
        if time_s == self.releases[clip].time_s:
            return
        wanted = {other: release.time_s for other, release in self.releases.items()}
        after = self._events.edited(release_edit(clip, self.releases[clip], time_s))
        change = Change(clip, after.path, self._events.content, after.content)
        change.apply()
        try:
            self._read_sheets()
            check_releases(self.releases, wanted | {clip: time_s})
        except UserError:  # such as two events at one moment
            change.revert()
            self._read_sheets()
            raise
        self.changes.append(change)

    def undo(self) -> str:
        """The name of the clip whose change was taken back, which a new cut may have changed."""
        if not self.changes:
            raise UserError("There is nothing to undo.")
        self.changes[-1].revert()
        was = self.changes.pop().clip
        self._read_sheets()
        return min(
            self.clips.values(),
            key=lambda clip: (clip.video != was.video, abs(clip.event_s - was.event_s)),
        ).name

    def _stamps(self) -> list[tuple[Path, int, int]]:
        paths = [*self.results.glob("predictions.csv"), *self.results.glob("frames/[!.]*.h5")]
        return sorted((path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths)

    def _load(self) -> None:
        seen = self._stamps()
        self._video = lru_cache(1)(Video)  # kept open, so that a step forward needs no seek
        self._frame_times = cache(_frame_times)
        files = self.results.glob("frames/[!.]*.h5")
        self._cut = {path.stem: read_game(path) for path in sorted(files)}
        self._read_sheets()
        clips = [clip for game in self._cut.values() for clip in game]
        self.guesses = read_guesses(self.results / "predictions.csv", clips)
        self.scores = {name: rows.score.mean() for name, rows in self.guesses.items()}
        self._results_seen = seen

    def _read_sheets(self) -> None:
        """Row ids start anew here, so all that holds one is replaced together, or not at all."""
        seen = {self.data / name: read_content(self.data / name) for name in SHEETS}
        sheets = read_sheets(self.data, BUILT_IN_ACTIONS)
        boxes, events = (Snapshot.read(self.data / name) for name in ("boxes.csv", "events.csv"))
        if any(snapshot.content != seen[snapshot.path] for snapshot in (boxes, events)):
            raise UserError(f"A sheet in {self.data} changed while it was read. Try again.")

        videos = {row.video: row for row in sheets.videos.itertuples()}
        releases: dict[Clip, EventTime] = {}
        labels = {}
        for video, about in videos.items():
            cut = [clip for clip in self._cut.get(about.game, []) if clip.video == video]
            if found := find_releases(cut, sheets.events[sheets.events.game == about.game]):
                rows = self._timed(sheets.boxes[sheets.boxes.video == video], about.path)
                times = {clip: release.time_s for clip, release in found.items()}
                labels[video] = VideoLabels(rows, times, self.labels.get(video))
                releases |= found
        if not releases:
            raise UserError(f"There are no clips in {self.results} yet. Make them with: {PREPARE}")
        self.videos, self.releases, self.labels = videos, releases, labels
        self.clips = {clip.name: clip for clip in releases}
        self._boxes, self._events, self._sheets_seen = boxes, events, seen

    def _timed(self, rows: pd.DataFrame, path: str) -> pd.DataFrame:
        if rows.time_s.isna().any():
            rows = rows.assign(time_s=rows.time_s.fillna(rows.frame.map(self._frame_times(path))))
        return rows.dropna(subset="time_s").set_index("row")[COLUMNS]


def _frame_times(path: str) -> pd.Series:
    with Video(path) as video:
        return pd.Series(video.frame_times())


def _listed(boxes: np.ndarray) -> list[list[float] | None]:
    return [None if np.isnan(box).any() else box.round(1).tolist() for box in boxes]
