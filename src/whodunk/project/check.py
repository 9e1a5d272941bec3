"""Every problem in a project's inputs that can be found without long work or a network."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from whodunk.basketball.plays.fetch import saved_reply
from whodunk.basketball.plays.parse import read_game
from whodunk.basketball.plays.shots import list_shots
from whodunk.core.progress import progress
from whodunk.errors import UserError
from whodunk.grounding.events import late_events, unknown_plays
from whodunk.grounding.methods import read_method
from whodunk.io.sheets import Sheets, read_good_rows
from whodunk.io.sheets.box_tracks import timed_boxes
from whodunk.io.sheets.cells import is_game_id
from whodunk.io.sheets.roster import project_roster
from whodunk.io.video.read import Video
from whodunk.io.video.write import find_ffmpeg
from whodunk.project.backbone_names import backbone_problem
from whodunk.project.config import Config, load_config, read_config
from whodunk.project.files import file_problems
from whodunk.project.footage import footage_problems
from whodunk.project.guards import folder_problems, refuse_forgotten_sheet
from whodunk.project.labelling import label_problems
from whodunk.project.layers import Layers
from whodunk.project.sport_choice import settle_sport
from whodunk.project.sports import BUILT_IN_ACTIONS, SPORTS

MAX_UNDECODED_S = 2.0  # at the end of a video
log = logging.getLogger(__name__)


def check_project(layers: Layers) -> tuple[Sheets | None, list[str]]:
    """The sheets' good rows, if there are sheets, and a line for each problem."""
    problems: list[str] = []
    sheets = None
    with _noting(problems):
        find_ffmpeg()
    with _noting(problems):
        config = _usable_config(layers, problems)
        problems += _backbone_problems(config)
        if config.data is None:
            refuse_forgotten_sheet()
        else:
            sheets = read_good_rows(config.data, problems, BUILT_IN_ACTIONS)
            config, note = settle_sport(config, sheets)
            problems += [*folder_problems(config, sheets), *file_problems(sheets)]
            problems += label_problems(config, sheets)
            problems += _training_problems(config, sheets)
            _check_study(config, sheets, problems)
            with _noting(problems):
                project_roster(sheets.folder, list(sheets.videos.game))
            games = sheets.videos.groupby("game", sort=False)
            for _, videos in progress(games, len(games), "games checked"):
                _check_videos(sheets, videos, problems)
                _check_plays(sheets, videos, config, problems)
            problems += footage_problems(config, sheets)
            if not problems:
                log.info(note)
    return sheets, problems


@contextmanager
def _noting(problems: list[str], where: str = "") -> Iterator[None]:
    try:
        yield
    except (UserError, OSError) as error:
        problems += [where + line for line in str(error).splitlines()]


def _usable_config(layers: Layers, problems: list[str]) -> Config:
    """A wrong setting is no reason to leave the sheets unchecked."""
    given = layers.given()
    with _noting(problems):
        return read_config(layers)
    paths = {key: str(given.get(key) or "") for key in ("data", "results", "model")}
    return load_config(paths | {"allow_copies": given.get("allow_copies") is True})


def _training_problems(config: Config, sheets: Sheets) -> Iterator[str]:
    only_tests = set(sheets.videos.split) == {"test"} and "videos.csv" not in sheets.incomplete
    if only_tests and not config.model:
        yield (
            f"{sheets.folder / 'videos.csv'} has nothing to learn from. "
            "Set `split` to train for some games, or `model` to a trained model."
        )
    if config.model and not config.model.is_file():
        yield f"The model {config.model} does not exist. Set `model` to a file of results/models/."


def _backbone_problems(config: Config) -> Iterator[str]:
    """Of every backbone that is not a default. An experiment may only inherit a wrong one."""
    named: dict[str, str] = {}
    chosen = pd.json_normalize(config.model_dump(exclude_unset=True)).to_dict("records")
    for setting, value in (pair for row in chosen for pair in row.items()):
        if str(setting).endswith(".backbone") and value:
            named[value] = min(named.get(value, setting), setting, key=len)
    for name, setting in named.items():
        if problem := backbone_problem(name):
            yield f"Setting {setting} is {name!r}: {problem}"


def _check_study(config: Config, sheets: Sheets, problems: list[str]) -> None:
    """The names of cues, and the files of the user's methods, unless a run makes them."""
    every = [config, *map(config.experiment, config.experiments)]
    for settings in {str(e.grounding.without_cues): e.grounding for e in every}.values():
        with _noting(problems):
            settings.kept_cues(list(SPORTS[str(config.sport)].cues))
    for path in config.methods.values():
        if path.exists() or not path.is_relative_to(config.results):
            with _noting(problems):
                read_method(path, sheets, config.protocol)


def _check_videos(sheets: Sheets, videos: pd.DataFrame, problems: list[str]) -> None:
    """One game's videos, and the times and boxes of those that can be read."""
    for row in videos.drop_duplicates("path").itertuples():
        if not Path(row.path).is_file():
            continue  # file_problems has named it
        with _noting(problems, _where(sheets, row.row)):
            _check_end(row.path)
            events = sheets.events[sheets.events.video == row.video]
            problems += late_events(events, {row.video: row.path}, sheets.folder / "events.csv")
            own = replace(sheets, boxes=sheets.boxes[sheets.boxes.video == row.video])
            list(timed_boxes(own, row.game, problems))


def _check_end(path: str) -> None:
    with Video(path) as video:
        last_s, duration_s = video.at(video.duration_s).time_s, video.duration_s
        if duration_s - last_s > MAX_UNDECODED_S + 1 / video.fps:
            raise UserError(
                f"{path} lasts {duration_s:.2f} s, but has no picture after {last_s:.2f} s. "
                "Replace or re-encode it."
            )


def _check_plays(sheets: Sheets, videos: pd.DataFrame, config: Config, problems: list[str]) -> None:
    row = next(videos.itertuples())
    with _noting(problems, _where(sheets, row.row)):
        path = saved_reply(row.plays, config.plays) if is_game_id(row.plays) else Path(row.plays)
        if path.is_file():
            shots = list_shots(read_game(path), row.plays, row.team)
            given = sheets.events[sheets.events.game == row.game]
            problems += unknown_plays(given, shots, sheets.folder / "events.csv")


def _where(sheets: Sheets, row: int) -> str:
    return f"{sheets.folder / 'videos.csv'}, row {row}: "
