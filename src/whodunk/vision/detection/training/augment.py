"""Random views of scenes, as other cameras, arenas, kits and decades would show them."""

from collections.abc import Sequence

import cv2
import numpy as np
from torch.utils.data import Dataset

from whodunk.core.boxes import area, centres, clip_to
from whodunk.io.images import decode, encode
from whodunk.vision.detection.kinds import PLAYER
from whodunk.vision.detection.training.copy_paste import Cutouts
from whodunk.vision.detection.training.example import Example, rows_of
from whodunk.vision.detection.training.labels import Labelled

VIEW = 640, 384  # width and height
MAX_ROWS = 64
ABSENT = -1  # the kind of a padding row
SKIN_AND_WOOD = 26  # hues below this, of 180, and the ball's among them


class Views(Dataset):
    """`count` views, each fixed by the seed and its number: image, things and doubts."""

    def __init__(
        self, examples: Sequence[Example | Labelled], cutouts: Cutouts, count: int, seed: int
    ) -> None:
        self.examples, self.cutouts, self.count, self.seed = examples, cutouts, count, seed

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        random = np.random.default_rng([self.seed, index])
        chosen = self.examples[int(random.integers(len(self.examples)))]
        example = Example.read(chosen) if isinstance(chosen, Labelled) else chosen
        view = reframe(self.cutouts.paste(example, random), random)
        image = degrade(recolour(view.image, random), random)
        return image.transpose(2, 0, 1), _padded(view.objects), _padded(view.ignored)


def reframe(example: Example, random: np.random.Generator) -> Example:
    close_up, players = random.random() < 0.1, example.boxes(PLAYER)
    zoom = np.exp(random.uniform(*np.log([1.5, 5] if close_up else [0.5, 1.5])))
    stretch = np.exp(random.uniform(-0.3, 0.2)) * random.choice([-1, 1])
    turn = cv2.getRotationMatrix2D((0, 0), random.normal(0, 2), zoom)[:, :2] * [stretch, 1]
    if len(players) and (close_up or random.random() < 0.5):
        focus = centres(random.choice(players)) + random.uniform(-0.35, 0.35, 2) * VIEW / zoom
    else:
        focus = random.uniform(0.3, 0.7, 2) * example.image.shape[1::-1]
    matrix = np.column_stack([turn, np.divide(VIEW, 2) - turn @ focus])
    objects, ignored = _moved(example.objects, matrix), _moved(example.ignored, matrix)
    shown = rows_of(clip_to(objects[:, :4], *VIEW), objects[:, 4])
    share = area(shown[:, :4]) / area(objects[:, :4])
    ignored = np.vstack([ignored, shown[(share > 0) & (share <= 0.3)]])
    return Example(cv2.warpAffine(example.image, matrix, VIEW), shown[share > 0.3], ignored)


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
    if random.random() < 0.6:  # down to 160 lines, and starved of bits
        scale = random.uniform(0.3, 1)
        small = cv2.resize(image, None, fx=scale, fy=scale)
        image = cv2.resize(decode(encode(small, int(random.integers(20, 90)))), VIEW)
    return image


def _moved(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """By the middles of the sides, as people do not fill the corners of their boxes."""
    centre = centres(rows[:, :4]) @ matrix[:, :2].T + matrix[:, 2]
    half = (np.abs(matrix[:, :2]) * (rows[:, None, 2:4] - rows[:, None, :2])).max(2) / 2
    return np.column_stack([centre - half, centre + half, rows[:, 4]])


def _padded(rows: np.ndarray) -> np.ndarray:
    padded = np.full((MAX_ROWS, 5), ABSENT, np.float32)
    padded[: len(rows)] = rows[:MAX_ROWS]
    return padded
