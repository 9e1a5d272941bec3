"""Numbers as they are printed on a flat shirt: drawn in block styles and fonts, or photographed.

A print is [SIDE, SIDE, 2]: how much of the ink's and of the outline's colour each pixel has.
"""

import string
from functools import cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from PIL import ImageFont

SIDE, DIGIT = 64, 28  # pixels of a print, and of the height of its digits
FONTS = ("DejaVuSans-Bold", "DejaVuSerif-Bold", "DejaVuSansMono-Bold", "STIXGeneralBol", "cmss10")
FONT_SHARE = 0.2
# The styles of each digit. Strokes are parted by commas, and a point is its x and y from 0 to 8.
STROKES = {
    "0": ["40 80 88 08 00 40"],
    "1": ["40 48", "11 40, 40 48", "11 40, 40 48, 18 78", "10 40, 40 48, 18 78"],
    "2": [
        "02 00 80 83 05 08, 08 88",
        "02 00 80 83 05 08, 08 88, 88 87",
        "02 00 80 83 08, 08 88",
        "00 80 84 04 08, 08 88",
    ],
    "3": [
        "02 00 80 84 34, 34 84 88 08 06",
        "01 00 80 84 34, 34 84 88 08 07",
        "00 80 84 24, 24 84 88 08",
        "00 80, 80 33, 33 83 88 08 06",
    ],
    "4": ["60 68, 50 05, 05 85", "60 68, 60 06, 06 86, 48 88", "62 68, 30 06, 06 86"],
    "5": [
        "80 00, 00 04, 03 83 88 08 06",
        "80 00, 00 04, 04 84 88 08",
        "70 10, 10 04, 03 83 88 08 07",
    ],
    "6": ["82 80 00 08 88 84 04", "81 80 00 08 88 83 03", "70 00 08 88 84 04", "60 04 08 88 83 23"],
    "7": ["00 80, 80 38", "02 00, 00 80, 80 38", "00 80, 80 81 35 38"],
    "8": ["44 04 00 80 84 44, 44 84 88 08 04 44"],
    "9": ["06 08 88 80 00 04 84", "07 08 88 80 00 05 85", "18 88 80 00 04 84", "28 84 80 00 05 65"],
}


def drawn_print(number: str, random: np.random.Generator) -> np.ndarray:
    """Often with a name above it. An empty `number` leaves only lettering and trim."""
    ink = np.zeros((2 * SIDE, 2 * SIDE), np.uint8)
    if number:
        digits = _digits(number, random)
        width = min(round(digits.shape[1] * 2 * DIGIT / len(digits)), 100)
        _put(ink, cv2.resize(digits, (width, 2 * DIGIT), interpolation=cv2.INTER_AREA), SIDE)
    reach = int(random.integers(3, 9))
    outline = cv2.dilate(ink, np.ones((reach, reach), np.uint8)) - ink
    for side, share in ((-1, 0.7), (1, 0.2)):
        if random.random() < share:
            word = random.choice(list(string.ascii_uppercase), random.integers(4, 10))
            size = int(random.integers(55, 115)), int(random.integers(10, 24))
            gap = DIGIT + size[1] // 2 + int(random.integers(4, 12))
            letters = np.hstack([_glyph(letter, FONTS[0]) for letter in word])
            _put(ink, cv2.resize(letters, size), SIDE + side * gap)
    for side in (-1, 1):
        if random.random() < 0.25:
            x = SIDE + side * random.integers(52 if number else 0, 62, 2)
            cv2.line(ink, (x[0], 0), (x[1], 2 * SIDE), (255,), int(random.integers(3, 12)))
    layers = np.dstack([ink, outline]).astype(np.float32) / 255
    return cv2.resize(layers, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


def photographed_print(crop: np.ndarray) -> np.ndarray:
    """From a close RGB crop of a number, in which the shirt's colour is that of the border."""
    height = round(1.7 * DIGIT)
    width = min(round(crop.shape[1] * height / len(crop)), SIDE)
    grey = cv2.resize(cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY), (width, height)).astype(np.float32)
    grey -= np.median(np.r_[grey[-4:].ravel(), grey[:, 2:4].ravel(), grey[:, -4:-2].ravel()])
    low, high = np.percentile(grey[8:-8, width // 5 : -width // 5], [4, 96])
    fade = np.minimum(np.outer(np.hanning(height), np.hanning(width)) * 6, 1)
    ink = np.zeros((SIDE, SIDE), np.float32)
    _put(ink, (grey / (max(low, high, key=abs) or 1)).clip(-0.4, 1.1) * fade, SIDE // 2)
    return np.dstack([ink, np.zeros_like(ink)])


def _digits(number: str, random: np.random.Generator) -> np.ndarray:
    width, gap = random.uniform(20, 40), int(random.integers(3, 10))
    if random.random() < FONT_SHARE:
        font = FONTS[random.integers(len(FONTS))]
        glyphs = {digit: _glyph(digit, font) for digit in number}
        glyphs = {d: cv2.resize(g, (round(g.shape[1] * width / 36), 64)) for d, g in glyphs.items()}
        pen = random.integers(1, 5, 2)
    else:
        cut, is_round = random.uniform(3, 15), random.random() < 0.4
        glyphs = {
            digit: _block(random.choice(STROKES[digit]), width, cut, is_round) for digit in number
        }
        pen = (width * random.uniform(0.27, 0.5) * np.array([random.uniform(0.7, 1.1), 1])).round()
    parts = []
    for digit in number:
        glyph = cv2.dilate(np.pad(glyphs[digit], 12), np.ones(pen.astype(int), np.uint8))
        parts.append(np.pad(glyph[:, glyph.any(0)], [(0, 0), (gap // 2, gap // 2)]))
    joined = np.hstack(parts)
    return joined[joined.any(1)]


def _block(strokes: str, width: float, cut: float, is_round: bool) -> np.ndarray:
    """Thin lines, with their corners cut by `cut` pixels."""
    glyph = np.zeros((61, 48), np.uint8)
    for stroke in strokes.split(","):
        points = np.array([[int(x), int(y)] for x, y in map(tuple, stroke.split())])
        line = points * [width / 8, 60 / 8]
        for length in (1.5 * cut, cut / 2) if is_round else (cut,):
            steps = np.diff(line, axis=0)
            steps *= np.minimum(length / (np.hypot(*steps.T) + 1e-6), 0.45)[:, None]
            corners = np.stack([line[1:-1] - steps[:-1], line[1:-1] + steps[1:]], 1)
            line = np.r_[line[:1], corners.reshape(-1, 2), line[-1:]]
        cv2.polylines(glyph, [line.round().astype(np.int32)], False, (255,))
    return glyph


@cache
def _glyph(character: str, font: str) -> np.ndarray:
    """48 pixels high, in one of the fonts that come with matplotlib."""
    path = Path(matplotlib.get_data_path(), f"fonts/ttf/{font}.ttf")
    mask = ImageFont.truetype(path, 64).getmask(character)
    return cv2.resize(np.array(mask, np.uint8).reshape(mask.size[::-1]), (mask.size[0], 48))


def _put(canvas: np.ndarray, part: np.ndarray, middle: int) -> None:
    """Centred across the canvas, with its middle on that row."""
    top, left = middle - len(part) // 2, (canvas.shape[1] - part.shape[1]) // 2
    canvas[top : top + len(part), left : left + part.shape[1]] = part
