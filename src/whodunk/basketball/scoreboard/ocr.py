"""Text in pictures, read by rapidocr's bundled models."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import cv2
import numpy as np

if TYPE_CHECKING:
    from rapidocr import RapidOCR

SEARCH_WIDTH = 960  # pixels; scoreboard text is still some 15 high


@dataclass(frozen=True)
class Word:
    text: str
    x1: float
    y1: float
    x2: float
    y2: float

    @property
    def x(self) -> float:
        return (self.x1 + self.x2) / 2

    @property
    def y(self) -> float:
        return (self.y1 + self.y2) / 2

    @property
    def height(self) -> float:
        return self.y2 - self.y1

    @property
    def letter(self) -> float:
        """The width of one character."""
        return (self.x2 - self.x1) / len(self.text)

    def in_line(self, other: "Word") -> bool:
        return abs(self.y - other.y) < 0.4 * max(self.height, other.height)

    def gap(self, other: "Word") -> float:
        across = max(self.x1 - other.x2, other.x1 - self.x2, 0)
        down = max(self.y1 - other.y2, other.y1 - self.y2, 0)
        return float(np.hypot(across, down))


def find_words(
    image: np.ndarray, region: tuple[int, int, int, int], faint: bool = False
) -> list[Word]:
    """Every word in a region of an RGB picture. This costs as much as forty lines.

    `faint` also takes what hardly looks like text, as a lone digit does.
    """
    x1, y1, x2, y2 = region
    part = image[y1:y2, x1:x2, ::-1]
    zoom = min(max(1.0, SEARCH_WIDTH / max(part.shape)), 4.0)
    part = cv2.resize(part, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    found = _engine()(part, use_det=True, return_word_box=True, box_thresh=0.2 if faint else 0.45)
    words = []
    for line in found.word_results if getattr(found, "txts", None) else ():
        for text, _, corners in line:
            points = np.array(corners) / zoom + (x1, y1)
            words.append(Word(text, *points.min(axis=0), *points.max(axis=0)))
    return [word for word in words if word.text and word.height > 0]


def read_line(crop: np.ndarray) -> str:
    found = _engine()(np.ascontiguousarray(crop[..., ::-1]), use_det=False, return_word_box=False)
    return found.txts[0] if getattr(found, "txts", None) and found.scores[0] > 0.5 else ""


@cache
def _engine() -> "RapidOCR":
    from rapidocr import RapidOCR  # slow, and not needed until there is text to read

    return RapidOCR(
        params={
            "Global.use_cls": False,  # it turns 90 into 06
            "Global.log_level": "critical",
            "Global.min_side_len": 1,
            "Det.limit_type": "max",
            "Det.limit_side_len": SEARCH_WIDTH,
            "Det.thresh": 0.15,
            "Rec.rec_img_shape": [3, 48, 48],  # no padding to a width of 320
            "Rec.rec_batch_num": 1,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # the decoder has the others
        }
    )
