"""The changes that the page makes. The sheets are the only state, apart from the undo list."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from whodunk.apps.annotate import correcting
from whodunk.apps.annotate.clips import Clip
from whodunk.apps.annotate.labels import Mark
from whodunk.apps.annotate.marking import mark_frames
from whodunk.apps.annotate.results import Results, stamps
from whodunk.apps.annotate.review import Footage, Review
from whodunk.apps.annotate.shots import Shot
from whodunk.errors import UserError
from whodunk.io import store
from whodunk.io.images import encode
from whodunk.io.sheets.edit import Edit, replace_content
from whodunk.project.config import Config

PREPARE = "whodunk run --until detect_players"
MAX_UNDO = 100
QUICK_UNDO = 10  # further back, the sheets are read again


@dataclass(frozen=True)
class Change:
    shot: Shot  # as it was before, unless it was added
    sheet: Path
    before: bytes | None
    after: bytes | None

    def apply(self) -> None:
        replace_content(self.sheet, self.before, self.after)

    def revert(self) -> None:
        replace_content(self.sheet, self.after, self.before)


class Session:
    """Use it from one thread at a time. A change to a shot returns the clip that now shows it."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self._changes: deque[Change] = deque(maxlen=MAX_UNDO)
        self._earlier: deque[Review] = deque(maxlen=QUICK_UNDO)
        self.review = self._load()
        # A browser asks for a clip's frames in any order, and each step back would need a seek.
        self._decoded = lru_cache(1)(
            lambda clip: [self.picture(clip.video, time_s)[1] for time_s in clip.times_s]
        )

    def refresh(self) -> None:
        """Take in what a spreadsheet or a run has changed meanwhile."""
        if self.review.footage.results.stamps != stamps(self.config.results):
            self.review = self._load()
        elif not self.review.is_current():
            self.review = self._read(self.review.footage, self.review)

    def clip(self, name: str, version: str | None = None) -> Clip:
        clip = next((clip for clip in self.review.shots if clip.name == name), None)
        if clip is None or version not in (None, clip.version):
            raise UserError(f"Clip {name} is gone, or was cut again. Reload the page.")
        return clip

    def sampled(self, clip: Clip, frame: int) -> bytes:
        """One of the clip's frames, as JPEG."""
        if clip.frames_path is None:
            return self._decoded(clip)[frame]
        with store.read(clip.frames_path, "frames") as file:
            return bytes(file["jpeg"][clip.row, frame])

    def picture(self, video: str, time_s: float, step: int = 0) -> tuple[float, bytes]:
        """The time and the JPEG of any frame of a video, or of the one after or before it."""
        frame = self.review.footage.viewer.frame(self.review.videos[video].path, time_s, step)
        return frame.time_s, encode(frame.rgb(), 85).tobytes()

    def mark(self, clip: Clip, marks: Mapping[int, Mark]) -> None:
        review = self.review
        correcting.require_kept(review.shots[clip])
        if not set(marks) <= set(range(len(clip.times_s))):
            raise UserError(f"Clip {clip.name} has no such frame. Reload the page.")
        edit, labels = mark_frames(review.labels[clip.video], clip, marks, review.boxes.next_id)
        if labels.rows.sort_index().equals(review.labels[clip.video].rows.sort_index()):
            return
        boxes = review.boxes.edited(edit)
        change = Change(review.shots[clip], boxes.path, review.boxes.content, boxes.content)
        change.apply()
        self._record(change, review.with_boxes(boxes, clip.video, labels))

    def add(self, video: str, time_s: float, action: str) -> Clip:
        shot = Shot(video, self._frame_time(video, time_s), {"action": action})
        return self._correct(shot, shot, correcting.adding(shot, self.review.shots_of(video)))

    def describe(self, clip: Clip, cells: Mapping[str, Any]) -> Clip:
        """Set the shot's `action`, `made` or `player`. "" clears one."""
        review, shot = self.review, self.review.shots[clip]
        cells = {name: v for name, v in cells.items() if v != shot.details.get(name, "")}
        if not cells:
            return clip
        game = review.videos[clip.video].game
        others = [s for s in review.shots.values() if review.videos[s.video].game == game]
        return self._correct(shot, shot, correcting.describing(shot, cells, others))

    def move_release(self, clip: Clip, time_s: float) -> Clip:
        """Boxes belong to moments of the video, so they stay as they are."""
        shot, time_s = self.review.shots[clip], self._frame_time(clip.video, time_s)
        if time_s == round(shot.time_s, 4):
            return clip
        return self._correct(shot, replace(shot, time_s=time_s), correcting.moving(shot, time_s))

    def set_dropped(self, clip: Clip, dropped: bool) -> Clip:
        shot = self.review.shots[clip]
        if dropped == shot.dropped:
            return clip
        if not dropped:
            edit = correcting.keeping(shot, self.review.events)
            return self._correct(shot, replace(shot, drop_row=None), edit)
        others = [s for s in self.review.shots_of(clip.video) if s is not shot and not s.dropped]
        return self._correct(shot, replace(shot, drop_row=0), correcting.dropping(shot, others))

    def undo(self) -> Clip:
        if not self._changes:
            raise UserError("There is nothing to undo.")
        self._changes[-1].revert()
        shot = self._changes.pop().shot
        self.review = self._earlier.pop() if self._earlier else self._read(self.review.footage)
        return self._clip_of(shot)

    def _correct(self, shot: Shot, wanted: Shot, edit: Edit) -> Clip:
        before, events = self.review, self.review.events.edited(edit)
        change = Change(shot, events.path, before.events.content, events.content)
        others = [other for other in before.shots_of(shot.video) if other is not shot]
        change.apply()
        try:
            after = before.with_events(events)
            correcting.check_shots([*others, wanted], after.shots_of(shot.video))
        except UserError:  # such as two events at one moment
            change.revert()
            raise
        self._record(change, after)
        return self._clip_of(wanted)

    def _record(self, change: Change, after: Review) -> None:
        if change.before != change.after:
            self._changes.append(change)
            self._earlier.append(self.review)
            self.review = after

    def _clip_of(self, shot: Shot) -> Clip:
        """Or the nearest, if that shot is gone."""

        def distance(clip: Clip) -> tuple[bool, float, bool]:
            other = self.review.shots[clip]
            gap_s = round(abs(other.time_s - shot.time_s), 3)
            return other.video != shot.video, gap_s, other.play_id != shot.play_id

        return min(self.review.shots, key=distance)

    def _frame_time(self, video: str, time_s: float) -> float:
        viewer, path = self.review.footage.viewer, self.review.videos[video].path
        if not 0 <= time_s <= viewer.open(path).duration_s:
            raise UserError(f"{time_s:.2f} s is outside {video}. Step back into it.")
        return round(viewer.frame(path, time_s).time_s, 4)

    def _load(self) -> Review:
        results = Results(self.config)
        if not results.clips:
            raise UserError(
                f"There are no clips in {results.folder} yet. Make them with: {PREPARE}"
            )
        return self._read(Footage(results, self.config.clips))

    def _read(self, footage: Footage, earlier: Review | None = None) -> Review:
        review = Review.read(self.config.sheets_folder, footage, earlier)
        if not review.shots:
            raise UserError(f"No clip is of an event in the sheets. Cut them again: {PREPARE}")
        self._earlier.clear()
        return review
