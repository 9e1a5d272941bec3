"""The recipe of the ball finder."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from whodunk.core.boxes import centres
from whodunk.core.progress import progress
from whodunk.demo.render import render_game, true_boxes
from whodunk.demo.script import script_game
from whodunk.demo.stills import SETTINGS
from whodunk.errors import UserError
from whodunk.io.csvfile import read_csv
from whodunk.shipped.footage import training_split, unlabelled_videos
from whodunk.shipped.settings import ShippedSettings
from whodunk.vision.ball.training.footage import MarkedVideo
from whodunk.vision.ball.training.train import train_ball
from whodunk.vision.weightfile import save_network

RENDERED_GAMES = 2


def train_shipped_ball(
    data: Path,
    settings: ShippedSettings,
    path: str | Path,
    checkpoints: Path,
    seed: int,
    workers: int,
) -> None:
    if not (data / "balls.csv").is_file():
        raise UserError(f"There is no balls.csv in {data}. Add one with video, time_s, x and y.")
    marks = read_csv(data / "balls.csv").set_index("video")[["time_s", "x", "y"]]
    listed = [
        (row.path, row.game, marks[marks.index == row.video].to_numpy())
        for row in training_split(data).videos.itertuples()
    ]
    others = unlabelled_videos(data, settings.footage)
    listed += [(row.path, row.game, np.zeros((0, 3))) for row in others.itertuples()]
    listed += _rendered(checkpoints)
    videos = [MarkedVideo.read(*about) for about in progress(listed, len(listed), "videos read")]
    save_network(path, "ball finder", train_ball(videos, checkpoints, seed, workers))


def _rendered(folder: Path) -> Iterator[tuple[Path, str, np.ndarray]]:
    """A little of the demo's look, so that the finder works on the demo too."""
    for number in range(RENDERED_GAMES):
        render_game(path := folder / f"rendered-{number}.mp4", number, SETTINGS)
        game = script_game(number, SETTINGS)
        times_s = [round(shot.release_s * SETTINGS.fps) / SETTINGS.fps for shot in game.shots]
        places = [centres(true_boxes(game, t, SETTINGS.height)["ball"][0]) for t in times_s]
        yield path, "rendered", np.c_[times_s, places]
