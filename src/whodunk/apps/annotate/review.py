"""The sheets as they are now, laid over the results: every shot with its clip and its boxes."""

import itertools
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

import pandas as pd

from whodunk.apps.annotate.clips import Clip, uncut_clip
from whodunk.apps.annotate.labels import COLUMNS, VideoLabels
from whodunk.apps.annotate.results import Results
from whodunk.apps.annotate.shots import SHOWN, Shot, list_shots, match_clips, nearest
from whodunk.apps.annotate.viewer import Viewer
from whodunk.errors import UserError
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.merging import filled
from whodunk.io.sheets import Sheets, read_sheets, reread_events, roster
from whodunk.io.sheets.edit import Snapshot, read_content
from whodunk.project.sports import BUILT_IN_ACTIONS


class Footage:
    """What is slow to learn from the videos, and holds until the next run."""

    def __init__(self, results: Results, settings: ClipSettings) -> None:
        self.results, self.settings, self.viewer = results, settings, Viewer()
        self.uncut_clip, self.frame_times = cache(self._uncut_clip), cache(self._frame_times)

    def _uncut_clip(self, game: str, video: str, path: str, time_s: float) -> Clip | None:
        settings, speed = self.settings, 1.0
        for cut in self.results.clips[video][:1]:  # a video's clips have the same number of frames
            settings = settings.model_copy(update={"frames": len(cut.times_s)})
            speed = cut.event.get("speed", 1.0)
        with suppress(UserError):  # the cut clips need no video
            return uncut_clip(game, video, self.viewer.open(path), time_s, settings, speed)
        return None

    def _frame_times(self, path: str) -> pd.Series:
        return pd.Series(self.viewer.open(path).frame_times())


@dataclass(frozen=True)
class Review:
    """A change makes a new one, which shares all that the change leaves alone."""

    footage: Footage
    sheets: Sheets  # its boxes are out of date for the videos that have `labels`
    contents: Mapping[Path, bytes | None]  # of the sheets that the page never writes
    lineups: Mapping[str, roster.Lineup]  # by game, if there is a roster
    boxes: Snapshot
    events: Snapshot
    videos: Mapping[str, Any]  # their rows of videos.csv
    shots: Mapping[Clip, Shot] = field(default_factory=dict)  # in the order of play
    labels: Mapping[str, VideoLabels] = field(default_factory=dict)

    @classmethod
    def read(cls, data: Path, footage: Footage, earlier: Self | None = None) -> Self:
        """Row ids start anew here, so all that holds one is replaced together."""
        contents = {data / name: read_content(data / name) for name in ("videos.csv", roster.FILE)}
        seen = {name: read_content(data / name) for name in ("boxes.csv", "events.csv")}
        sheets = read_sheets(data, BUILT_IN_ACTIONS)
        boxes, events = (_snapshot(data / name, content) for name, content in seen.items())
        videos = {row.video: row for row in sheets.videos.itertuples()}
        games = list(dict.fromkeys(sheets.videos.game))
        listed = roster.project_roster(sheets.folder, games)
        lineups = {game: listed.lineup(game) for game in games} if listed else {}
        review = cls(footage, sheets, contents, lineups, boxes, events, videos)
        return review._with_shots(earlier.labels if earlier else {})

    def is_current(self) -> bool:
        seen = {sheet.path: sheet.content for sheet in (self.boxes, self.events)}
        seen |= self.contents
        return all(read_content(path) == content for path, content in seen.items())

    def with_boxes(self, boxes: Snapshot, video: str, labels: VideoLabels) -> Self:
        """Rows keep their ids, so the other videos' labels hold and the sheet is not read again."""
        return replace(self, boxes=boxes, labels={**self.labels, video: labels})

    def with_events(self, written: Snapshot) -> Self:
        """Once events.csv has been written."""
        sheets = reread_events(self.sheets, BUILT_IN_ACTIONS)
        events = _snapshot(written.path, written.content)
        return replace(self, sheets=sheets, events=events)._with_shots(self.labels)

    def shots_of(self, video: str) -> list[Shot]:
        return [shot for shot in self.shots.values() if shot.video == video]

    def _with_shots(self, earlier: Mapping[str, VideoLabels]) -> Self:
        games, rows = defaultdict(list), defaultdict(list)
        for about in self.videos.values():
            games[about.game].append(about)
        for row in self.sheets.events.to_dict("records"):
            rows[row["game"]].append(row)
        shots, labels = dict[Clip, Shot](), {}
        for game, videos in games.items():
            listed = list_shots(videos, rows[game], self.footage.results)
            if lineup := self.lineups.get(game):
                listed = [
                    replace(s, details=filled(lineup.named(s.details), SHOWN)) for s in listed
                ]
            for video, run in itertools.groupby(listed, lambda shot: shot.video):
                clipped = self._clipped(video, list(run))
                shots |= clipped
                if releases := _releases(clipped):
                    labels[video] = self._labels(video, releases, earlier.get(video))
        return replace(self, shots=shots, labels=labels)

    def _clipped(self, video: str, shots: list[Shot]) -> dict[Clip, Shot]:
        about, cut = self.videos[video], match_clips(shots, self.footage.results.clips[video])
        clips = (
            clip or self.footage.uncut_clip(about.game, video, about.path, shot.time_s)
            for clip, shot in zip(cut, shots, strict=True)
        )
        return {clip: shot for clip, shot in zip(clips, shots, strict=True) if clip}

    def _labels(
        self, video: str, releases: dict[Clip, float], earlier: VideoLabels | None
    ) -> VideoLabels:
        if held := self.labels.get(video):
            return held if held.releases == releases else VideoLabels(held.rows, releases, held)
        rows = self.sheets.boxes[self.sheets.boxes.video == video]
        if rows.time_s.isna().any():
            times_s = rows.frame.map(self.footage.frame_times(self.videos[video].path))
            rows = rows.assign(time_s=rows.time_s.fillna(times_s))
        rows = rows.dropna(subset="time_s").set_index("row")[COLUMNS]
        return VideoLabels(rows, releases, earlier)


def _releases(shots: Mapping[Clip, Shot]) -> dict[Clip, float]:
    """As in a run, a dropped shot keeps its boxes unless a kept one has about its moment."""
    kept = [shot for shot in shots.values() if not shot.dropped]
    return {c: s.time_s for c, s in shots.items() if not (s.dropped and nearest(kept, s))}


def _snapshot(path: Path, content: bytes | None) -> Snapshot:
    snapshot = Snapshot.read(path)
    if snapshot.content != content:
        raise UserError(f"{path} changed while it was read. Try again.")
    return snapshot
