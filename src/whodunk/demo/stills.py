"""Scenes of the demo's rendered games, so that the default detector also works on the demo."""

import numpy as np

from whodunk.core.boxes import area, clip_to
from whodunk.demo.render import render_frame, true_boxes
from whodunk.demo.script import script_game
from whodunk.demo.settings import DemoSettings
from whodunk.vision.detection.kinds import KINDS
from whodunk.vision.detection.training.example import HEIGHT, Example, rows_of

SETTINGS = DemoSettings(seed=7919, train_games=12, train_shots=36)  # not the demo's own games


def rendered_scenes() -> list[Example]:
    """A moment of each shot."""
    random, scenes = np.random.default_rng(0), []
    for number in range(SETTINGS.train_games):
        game = script_game(number, SETTINGS)
        for shot in game.shots:
            time_s = shot.release_s + random.uniform(-0.6, 0.4)
            image, boxes = render_frame(game, time_s, HEIGHT), true_boxes(game, time_s, HEIGHT)
            things = np.vstack([rows_of(boxes[name], kind) for kind, name in enumerate(KINDS)])
            shown = rows_of(clip_to(things[:, :4], *image.shape[1::-1]), things[:, 4])
            scenes.append(Example(image, shown[area(shown[:, :4]) > 0.3 * area(things[:, :4])]))
    return scenes
