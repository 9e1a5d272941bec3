"""What the broadcaster adds: the scoreboard and the adverts."""

import math
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from whodunk.demo.motion import ASPECT
from whodunk.demo.paint import BLACK, WHITE, Colour, dot
from whodunk.demo.scenes import Game, Scene, show_clock

ORDINALS = ("1st", "2nd", "3rd", "4th")


def paint_scoreboard(image: np.ndarray, game: Game, scene: Scene, time_s: float) -> None:
    clock_s, overtime = scene.clock_at(time_s), scene.period - game.periods
    period = ORDINALS[scene.period - 1] if overtime < 1 else f"{overtime}OT".removeprefix("1")
    shot_clock = math.ceil(24 - (scene.clock_s - clock_s))
    cells: list[tuple[str, float, Colour]] = []
    for team, score in reversed([*zip(game.teams, game.score_shown_at(time_s), strict=True)]):
        cells += [(team.abbreviation, 2.4, team.colour), (str(score), 2, BLACK)]
    cells += [(period, 2, (55, 55, 62)), (show_clock(clock_s), 2.6, (55, 55, 62))]
    cells += [(str(shot_clock) if shot_clock <= clock_s else "", 1.6, (130, 20, 20))]
    height = len(image)
    bar = np.hstack([_label(*cell, round(0.062 * height)) for cell in cells])
    top, left = round(0.915 * height), (image.shape[1] - bar.shape[1]) // 2
    image[top : top + len(bar), left : left + bar.shape[1]] = bar


def advert(time_s: float, height: int) -> np.ndarray:
    """A new one every 15 s, each with a time of day that could pass for a game clock."""
    number = int(time_s // 15)
    colour = tuple(40 + number * step % 140 for step in (37, 59, 83))
    image = _label(f"Tonight {number % 11 + 1}:30", ASPECT, colour, height, 0.15).copy()
    dot(image, (height * (0.9 + 0.7 * math.sin(time_s)), 0.8 * height), WHITE, 0.08 * height)
    return image


@lru_cache(maxsize=32)
def _label(text: str, aspect: float, ground: Colour, height: int, size: float = 0.75) -> np.ndarray:
    label = Image.new("RGB", (round(aspect * height), height), ground)
    ink = BLACK if sum(ground) > 450 else WHITE
    centre = (label.width / 2, height / 2)
    ImageDraw.Draw(label).text(centre, text, ink, _font(round(size * height)), anchor="mm")
    return np.asarray(label)


@lru_cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
