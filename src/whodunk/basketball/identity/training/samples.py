"""Training samples: real torsos with a print pasted on the shirt, or with their own number."""

from dataclasses import dataclass

import cv2
import numpy as np
from torch.utils.data import Dataset

from whodunk.basketball.identity.networks import STRIDE
from whodunk.basketball.identity.torsos import HEIGHT, WIDTH
from whodunk.basketball.identity.training.prints import DIGIT, SIDE
from whodunk.io.images import decode, encode

MARGIN = 8  # round each stored torso, for shifts and turns
BLANK = -1  # the label of a shirt with no number
UNKNOWN = -1  # the cell of a number that was not pasted
PATCH = 32  # pixels of a torso that a print may cover
SHIRT_TOLERANCE = 45  # in 8-bit RGB
_ACROSS, _DOWN = np.meshgrid(*[np.arange(2 * PATCH, dtype=np.float32) / 2 - PATCH / 2] * 2)


@dataclass(frozen=True)
class Labelled:
    images: list[np.ndarray]
    labels: np.ndarray  # places in NUMBERS, or BLANK


@dataclass(frozen=True)
class Shirt:
    """A torso whose own number is wiped off."""

    image: np.ndarray
    mask: np.ndarray  # 255 on the shirt
    centre: tuple[int, int]

    @classmethod
    def of(cls, torso: np.ndarray) -> "Shirt | None":
        """None where no large patch of one colour is in the middle."""
        smooth = cv2.medianBlur(torso, 11)
        middle = smooth[MARGIN + 12 : MARGIN + 30, MARGIN + 15 : MARGIN + 25]
        distance = np.abs(smooth - np.median(middle, (0, 1))).max(-1)
        mask = (distance < SHIRT_TOLERANCE).astype(np.float32)
        rows, columns = np.indices(mask.shape) - MARGIN
        usual = ((rows - 20) / 30) ** 2 + ((columns - WIDTH / 2) / 20) ** 2
        cover = cv2.blur(mask, (13, 17))
        y, x = np.unravel_index((cover - usual).argmax(), mask.shape)
        if cover[y, x] < 0.85 or mask.mean() > 0.6 or min(x, y, len(mask[0]) - x) < PATCH // 2:
            return None
        wiped = cv2.GaussianBlur(
            mask * (np.hypot(rows + MARGIN - y, columns + MARGIN - x) < 15), (5, 5), 0
        )
        image = cv2.blendLinear(smooth, torso, wiped, 1 - wiped)
        soft = cv2.blur(cv2.dilate(mask, np.ones((3, 3), np.uint8)), (3, 3))
        return cls(image, (255 * soft).astype(np.uint8), (int(x), int(y)))


class Samples(Dataset):
    """Each is a torso, its label and the cell of its number. An index always gives the same."""

    def __init__(
        self, shirts: list[Shirt], prints: Labelled, real: Labelled | None, seed: int
    ) -> None:
        self.shirts, self.prints, self.real, self.seed = shirts, prints, real, seed

    def __getitem__(self, index: int) -> tuple[np.ndarray, int, int]:
        random = np.random.default_rng([self.seed, index])
        source = self.real if self.real and index % 10 < 3 else self.prints
        chosen = random.integers(len(source.labels))
        image, label, place = source.images[chosen], int(source.labels[chosen]), None
        if source is self.prints:
            shirt = self.shirts[random.integers(len(self.shirts))]
            image, place = _pasted(shirt, image, random)
        matrix, cell = _view(random), UNKNOWN
        if place is not None and label != BLANK:
            x, y = (matrix @ [*place, 1]).clip(0, [WIDTH - STRIDE, HEIGHT - STRIDE]) / STRIDE
            cell = round(y) * (WIDTH // STRIDE) + round(x)
        image = cv2.warpAffine(
            image, matrix, (WIDTH, HEIGHT), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
        )
        return _recoloured(image, random), label, cell


def _pasted(
    shirt: Shirt, layers: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, tuple[float, float]]:
    """The print wrapped round a turned and creased body, blurred and compressed. And its centre."""
    u, n = random.random(12).tolist(), random.standard_normal(4).tolist()
    height = 7.5 + 8 * u[0]
    radius, turn, tilt = height * (0.8 + 0.5 * u[1]), min(max(0.45 * n[0], -1), 1), 0.17 * n[1]
    creases = cv2.resize(random.standard_normal((7, 7, 3), np.float32), _DOWN.shape)
    across = (_ACROSS + tilt * _DOWN + 0.45 * creases[..., 0]) / radius
    down = _DOWN - (tilt + 0.15 * n[2]) * _ACROSS + 0.45 * creases[..., 1]
    around = (np.arcsin(across.clip(-1, 1)) - turn) * (radius * DIGIT / height * (0.9 + 0.4 * u[2]))
    around[np.abs(across) > 1] = SIDE
    warped = cv2.remap(
        layers, around + SIDE / 2, down * (DIGIT / height) + SIDE / 2, cv2.INTER_LINEAR
    )
    blur = 0.6 + 1.2 * u[3] * height / 11
    warped = cv2.GaussianBlur(warped, (11, 9), blur + 1.5 * u[4] ** 4, sigmaY=blur)[::2, ::2]

    x, y = shirt.centre
    area = np.s_[y - PATCH // 2 : y + PATCH // 2, x - PATCH // 2 : x + PATCH // 2]
    cloth, image = shirt.image[y, x].astype(np.float32), shirt.image.copy()
    colours = random.random((2, 3), np.float32) * 255
    plain = 0 if cloth.mean() > 100 + 40 * u[5] else 255
    colours[0] += (plain - colours[0]) * (0.55 + 0.45 * u[6])
    if u[7] < 0.12:  # only the outline stands out
        colours = colours[::-1]
    contrast = (colours - cloth) * np.array([[1], [u[7] < 0.5]], np.float32) * (0.7 + 0.5 * u[8])
    change = cv2.transform(warped, contrast.T) + creases[::2, ::2, 2:] * (cloth * 0.08 * u[9])
    change *= shirt.mask[area][..., None] * np.float32(1 / 255)
    if u[10] < 0.12:  # an arm
        start, end = random.integers(0, PATCH, (2, 2)).tolist()
        cv2.line(change, start, end, (np.array([190, 130, 105]) * (0.3 + u[9]) - cloth).tolist(), 3)
    image[area] = cv2.add(image[area], change, dtype=cv2.CV_8U)
    return decode(encode(image, int(55 + 40 * u[11]))), (x + radius * np.sin(turn), y)


def _view(random: np.random.Generator) -> np.ndarray:
    """A random affine map from a stored torso to the network's input."""
    linear = (np.eye(2) + random.normal(0, 0.07, (2, 2))) * random.uniform(0.88, 1.15)
    middle = np.array([WIDTH, HEIGHT]) / 2
    return np.column_stack([linear, middle + random.normal(0, 2.5, 2) - linear @ (middle + MARGIN)])


def _recoloured(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Any hue, and sometimes the negative, so that a kit says nothing of the number."""
    saturation, gain, sign = random.random(3)
    mix = np.eye(3)[random.permutation(3)] * 1.2 * saturation + (1 - 1.2 * saturation) / 3
    mix *= (0.75 + 0.5 * gain) * (-1 if sign < 0.25 else 1)
    return cv2.transform(image, np.column_stack([mix, 128 * (1 - mix.sum(1))]))
