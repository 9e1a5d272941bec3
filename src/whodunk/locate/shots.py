"""The shots of a basketball video with no log: when, which kind, whether made, and by whom."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whodunk.basketball.identity.reader import find_person, load_identity_reader
from whodunk.basketball.settings import AlignSettings
from whodunk.basketball.shots.finder import Shot, ShotFinder
from whodunk.basketball.shots.live import live_shots
from whodunk.basketball.shots.signals import RATE_HZ
from whodunk.core.boxes import CORNERS
from whodunk.grounding.clips import sample_clip
from whodunk.io.sheets.roster import Lineup, read_roster
from whodunk.io.video.read import Video
from whodunk.io.video.recent import RecentVideo
from whodunk.locate.actors import chosen_model, load_locator, told_action
from whodunk.project.config import Config

Row = dict[str, Any]
COLUMNS = ["video", "time_s", "action", "made", "confidence", "team", "number", *CORNERS]
COLUMNS += ["player", "box_confidence"]
MAX_GAP_S = 0.2  # from the release to the frame of its box
REUSE_S = 0.65 / RATE_HZ  # a frame of the scan this near to a moment stands for it
NOBODY = Lineup({}, {})


class ShotLister:
    def __init__(self, config: Config) -> None:
        self.finder, self.read = ShotFinder(), load_identity_reader()
        self.locator = load_locator(chosen_model(None, config), config)
        self.scoreboard = config.align.scoreboard

    def scan(self, path: str | Path, lineup: Lineup = NOBODY) -> Iterator[Row]:
        with Video(path) as video, RecentVideo(path, REUSE_S) as recent:
            for shot in live_shots(self.finder.scan(video, recent), video, self.scoreboard):
                yield self._row(shot, recent, lineup)

    def near(self, path: str | Path, time_s: float, within_s: float) -> Row | None:
        with Video(path) as video, RecentVideo(path, REUSE_S) as recent:
            shot = self.finder.near(video, time_s, within_s, recent)
            return self._row(shot, recent, NOBODY) if shot else None

    def _row(self, shot: Shot, video: Video, lineup: Lineup) -> Row:
        assert shot.tracks is not None
        row: Row = {"time_s": shot.time_s, "action": shot.action, "made": shot.made}
        row |= {"confidence": round(shot.confidence, 3), "team": "", "number": "", "player": ""}
        clip = sample_clip(video, shot.time_s, self.locator.clips)
        seen = self.locator.watch(video, clip, shot.tracks.seen)
        rows = self.locator(clip, seen, shot.time_s, told_action(self.locator, shot.action)).rows
        times_s, boxes = rows.time_s.to_numpy(), rows[CORNERS].to_numpy()
        if (gaps_s := np.abs(times_s - shot.time_s)).min(initial=np.inf) > MAX_GAP_S:
            return row
        row |= zip(CORNERS, boxes[gaps_s.argmin()], strict=True)
        row["box_confidence"] = rows.confidence.iloc[0]
        if (person := find_person(shot.tracks, times_s, boxes)) is not None:
            (reading,) = self.read(shot.tracks, [person], shot.time_s, video)
            number = reading.number(lineup.numbers(reading.kit))
            team, player = lineup.names(reading.kit, number)
            row |= {"team": team or reading.kit, "number": number, "player": player}
        return row


def find_shots(
    videos: Sequence[str | Path], config: Config | None = None, roster: str | Path | None = None
) -> Iterator[pd.DataFrame]:
    """A table with no rows, and then one for each shot as soon as it is found."""
    for path in videos:  # a wrong name stops before the long work
        with Video(path):
            pass
    listed = read_roster(roster) if roster else None
    lister = ShotLister(config or Config())
    yield _table([])
    for path in videos:
        for row in lister.scan(path, listed.video_lineup(path) if listed else NOBODY):
            yield _table([row | {"video": str(path)}])


def list_found(paths: Mapping[str, str], settings: AlignSettings) -> pd.DataFrame:
    """The shots of a project's videos, which `paths` gives by their names."""
    lister = ShotLister(Config(align=settings))
    return _table(row | {"video": name} for name in paths for row in lister.scan(paths[name]))


def list_placed(
    paths: Mapping[str, str], times: Iterable[tuple[str, float, float]]
) -> pd.DataFrame:
    """The shot at each video, rough time and tolerance, if there is one."""
    lister = ShotLister(Config())
    rows = (
        row | {"video": name, "rough_s": time_s}
        for name, time_s, within_s in times
        if (row := lister.near(paths[name], time_s, within_s))
    )
    return _table(rows, "rough_s")


def _table(rows: Iterable[Row], *more: str) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=[*COLUMNS, *more]).astype({"made": "Int64"})
