"""Random views of examples, as other cameras, arenas, kits and decades would show them."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from torch.utils.data import Dataset

from whodunk.core.boxes import area, centres, clip_to, sizes
from whodunk.io.images import decode, encode
from whodunk.vision.detection.kinds import BASKET, PLAYER
from whodunk.vision.detection.training.copy_paste import paste_players
from whodunk.vision.detection.training.example import Example
from whodunk.vision.detection.training.labels import Labelled

MAX_ROWS = 64
ABSENT = -1  # the kind of a padding row
SKIN_AND_WOOD = 26  # hues below this, of 180, and the ball's among them


@dataclass(frozen=True)
class Source:
    """A set of images, and the share of the views that it gives."""

    examples: Sequence[Example | Labelled]
    share: float = 1.0
    player_px: float | None = None  # the usual height of a player in a view; None keeps the scale
    stretch: tuple[float, float] = (-0.28, 0.15)  # the range of the log of the change in width


@dataclass(frozen=True)
class Views(Dataset):
    """Each is an image, its objects and its ignore regions, fixed by the seed and its number."""

    sources: Sequence[Source]
    size: tuple[int, int]  # width and height
    seed: int
    cutouts: Sequence[np.ndarray] = ()

    def __getitem__(self, index: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        random = np.random.default_rng([self.seed, index])
        shares = np.array([source.share for source in self.sources])
        source = self.sources[random.choice(len(shares), p=shares / shares.sum())]
        chosen = source.examples[int(random.integers(len(source.examples)))]
        example = Example.read(chosen) if isinstance(chosen, Labelled) else chosen
        view = reframe(example, source, self.size, random)
        view = paste_players(view, self.cutouts, random) if random.random() < 0.6 else view
        image = recolour(view.image, random)
        image = degrade(image, random) if random.random() < 0.6 else image
        return image.transpose(2, 0, 1), _padded(view.objects), _padded(view.ignored)


def reframe(
    example: Example, source: Source, size: tuple[int, int], random: np.random.Generator
) -> Example:
    close_up, heights = random.random() < 0.13, sizes(example.boxes(PLAYER))[:, 1]
    zoom = np.exp(random.uniform(0.6, 1.6) if close_up else random.normal(0, 0.33))
    zoom *= source.player_px / np.median(heights) if source.player_px and len(heights) else 0.8
    zoom, stretch = np.clip(zoom, 0.45, 4), np.exp(random.uniform(*source.stretch))
    turn = cv2.getRotationMatrix2D((0, 0), random.normal(0, 2), zoom)[:, :2]
    turn *= [stretch * random.choice([-1, 1]), 1]
    whole = np.array(example.image.shape[1::-1])
    reach = 0.45 * np.minimum(size / zoom / [stretch, 1], whole)
    focus = np.clip(_focus(example, size / zoom, random), reach, whole - reach)
    matrix = np.column_stack([turn, np.divide(size, 2) - turn @ focus])
    objects, ignored = _moved(example.objects, matrix), _moved(example.ignored, matrix)
    shown = np.c_[clip_to(objects[:, :4], *size), objects[:, 4:]]
    share = area(shown[:, :4]) / area(objects[:, :4])
    ignored = np.vstack([ignored, shown[(share > 0) & (share <= 0.3)]])
    image = cv2.GaussianBlur(example.image, (3, 3), 0.7) if zoom < 0.65 else example.image
    return Example(cv2.warpAffine(image, matrix, size), shown[share > 0.3], ignored)


def _focus(example: Example, extent: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Mostly near an object, and above all near an actor, who has a weight over 1."""
    objects = example.objects
    if not len(objects) or random.random() < 0.12:
        return random.random(2) * example.image.shape[1::-1]
    odds = np.select([objects[:, 5] > 1, np.isin(objects[:, 4], [PLAYER, BASKET])], [12, 1], 0.3)
    chosen = random.choice(objects[:, :4], p=odds / odds.sum())
    return centres(chosen) + random.uniform(-0.3, 0.3, 2) * extent


def recolour(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    levels = np.arange(256.0)
    hue = levels.copy()
    if random.random() < 0.6:  # other kits and paint, with the same skin and ball
        others = slice(SKIN_AND_WOOD, 174)
        hue[others] = np.roll(hue[others], random.integers(180))
    hue = (hue + random.normal(0, 40 if random.random() < 0.1 else 3)).round() % 180
    saturation = levels * random.uniform(0.4, 1.5)
    value = 255 * (levels / 255) ** np.exp(random.normal(0, 0.3)) * random.uniform(0.7, 1.2)
    table = np.dstack([hue, saturation, value]).clip(0, 255).astype(np.uint8)
    shifted = cv2.LUT(cv2.cvtColor(image, cv2.COLOR_RGB2HSV), table)
    cast = np.column_stack([np.diag(random.normal(0.97, 0.05, 3)), random.normal(5, 6, 3)])
    return cv2.transform(cv2.cvtColor(shifted, cv2.COLOR_HSV2RGB), cast)


def degrade(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    if random.random() < 0.2:  # a pan
        image = cv2.blur(image, (2 * int(random.integers(1, 5)) + 1, 1))
    if random.random() < 0.6:  # a low resolution, starved of bits
        scale = random.uniform(0.3, 1)
        small = cv2.resize(image, None, fx=scale, fy=scale)
        image = cv2.resize(decode(encode(small, int(random.integers(20, 90)))), image.shape[1::-1])
    return image


def _moved(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """By the middles of the sides, as people do not fill the corners of their boxes."""
    centre = centres(rows[:, :4]) @ matrix[:, :2].T + matrix[:, 2]
    half = (np.abs(matrix[:, :2]) * (rows[:, None, 2:4] - rows[:, None, :2])).max(2) / 2
    return np.column_stack([centre - half, centre + half, rows[:, 4:]])


def _padded(rows: np.ndarray) -> np.ndarray:
    padded = np.full((MAX_ROWS, 6), ABSENT, np.float32)
    padded[: len(rows)] = rows[:MAX_ROWS]
    return padded
