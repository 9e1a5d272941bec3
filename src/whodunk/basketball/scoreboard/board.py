"""Reading a scoreboard whose layout is known."""

import math

import cv2
import numpy as np

from whodunk.basketball.scoreboard.layout import Box, Layout
from whodunk.basketball.scoreboard.notation import parse_clock, parse_period, parse_score
from whodunk.basketball.scoreboard.ocr import read_line
from whodunk.basketball.scoreboard.reading import Reading

SAME_PICTURE = 0.15  # of a crop's contrast; one stroke of a digit changes more


class Board:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.ran = False  # it has been seen to count down
        self.looks = 0
        self.rivals: set[Board] = set()  # seen in the same frame
        self._last: dict[Box, tuple[np.ndarray, str]] = {}

    @property
    def priority(self) -> float:
        """Tickers show other games with periods and scores too, but small, and they stand still."""
        layout = self.layout
        return layout.seen.letter * 1.5 ** (
            self.ran + bool(layout.period) + bool(layout.scores) / 2
        )

    def read(self, time_s: float, image: np.ndarray) -> Reading:
        clock = parse_clock(self._text(image, self.layout.clock))
        if clock is None:
            return Reading(time_s)
        period = parse_period(self._text(image, self.layout.period)) if self.layout.period else None
        scores = [parse_score(self._text(image, box)) for box in self.layout.scores] or [None, None]
        if period is None and None in scores and (self.layout.period or self.layout.scores):
            return Reading(time_s)  # a price or a time of day that happens to lie there
        left, right = (math.nan if score is None else score for score in scores)
        return Reading(time_s, period or math.nan, clock.seconds, clock.step_s, left, right)

    def _text(self, image: np.ndarray, box: Box) -> str:
        """The text in a box, read afresh only when its pixels have changed."""
        x1, y1, x2, y2 = box
        crop = image[y1:y2, x1:x2]
        if not crop.size:
            return ""
        edge = len(crop) // 4  # a box can reach past the graphic, into the moving picture
        grey = cv2.blur(cv2.cvtColor(crop[edge : len(crop) - edge], cv2.COLOR_RGB2GRAY), (2, 2))
        contrast = np.ptp(grey)
        if contrast < 30:
            return ""
        last = self._last.get(box)
        if last is None or cv2.absdiff(grey, last[0]).max() > SAME_PICTURE * contrast:
            last = self._last[box] = grey, read_line(crop)
        return last[1]
