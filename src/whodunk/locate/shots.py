"""Every shot of a basketball video, with no log."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import pandas as pd

from whodunk.basketball.shots.finder import Shot, ShotFinder
from whodunk.core.boxes import CORNERS
from whodunk.io.video.read import Video
from whodunk.locate.actors import chosen_model, load_locator, locate_events
from whodunk.locate.events import of_shot
from whodunk.project.config import Config

COLUMNS = ["video", "time_s", "action", "made", "confidence", "team", "number", *CORNERS]
MAX_GAP_S = 0.2  # from the release to the frame of its box


def find_shots(
    videos: Sequence[str | Path], config: Config | None = None
) -> Iterator[pd.DataFrame]:
    """A table with no rows, and then one for each shot as soon as it is found."""
    for path in videos:  # a wrong name stops before the long work
        with Video(path):
            pass
    config = config or Config()
    finder, locator = ShotFinder(), load_locator(chosen_model(None, config), config)
    yield pd.DataFrame(columns=COLUMNS)
    for path in videos:
        with Video(path) as scanned, Video(path) as footage:
            for shot in finder.scan(scanned):
                (boxes,) = locate_events(locator, footage, [of_shot(shot.time_s, shot.action)])
                gaps_s = (boxes.time_s - shot.time_s).abs()
                nearest = boxes.loc[gaps_s[gaps_s < MAX_GAP_S].nsmallest(1).index, CORNERS]
                yield (
                    nearest.reset_index(drop=True)
                    .reindex([0], columns=COLUMNS)
                    .assign(
                        video=str(path),
                        time_s=shot.time_s,
                        action=shot.action,
                        made=pd.array([shot.made], "Int64"),
                        confidence=round(shot.confidence, 3),
                    )
                )


def list_found(paths: Mapping[str, str]) -> pd.DataFrame:
    finder, rows = ShotFinder(), []
    for name, path in paths.items():
        with Video(path) as video:
            rows += [_row(name, shot) for shot in finder.scan(video)]
    return pd.DataFrame(rows, columns=COLUMNS[:5])


def list_placed(
    paths: Mapping[str, str], times: Iterable[tuple[str, float, float]]
) -> pd.DataFrame:
    finder, rows = ShotFinder(), []
    for name, time_s, within_s in times:
        with Video(paths[name]) as video:
            if shot := finder.near(video, time_s, within_s):
                rows.append([*_row(name, shot), time_s])
    return pd.DataFrame(rows, columns=[*COLUMNS[:5], "rough_s"])


def _row(name: str, shot: Shot) -> list[object]:
    made = None if shot.made is None else int(shot.made)
    return [name, shot.time_s, shot.action, made, round(shot.confidence, 3)]
