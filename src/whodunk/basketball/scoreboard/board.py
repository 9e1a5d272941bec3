"""Reading a scoreboard whose layout is known."""

import math
from dataclasses import replace

import cv2
import numpy as np

from whodunk.basketball.scoreboard.layout import Box, Layout
from whodunk.basketball.scoreboard.notation import (
    SHOT_CLOCK_S,
    parse_bare_period,
    parse_clock,
    parse_score,
)
from whodunk.basketball.scoreboard.ocr import Word, read_line
from whodunk.basketball.scoreboard.reading import Reading

SAME_PICTURE = 0.15  # of a crop's contrast; one stroke of a digit changes more
MAX_LEAD = 60  # points


class Board:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.ran = False  # it has been seen to count down
        self.looks = 0
        self.rivals: set[Board] = set()  # seen in the same frame
        self.shot_clocks: list[Box] = []  # taken for a score or period, until they counted down
        self._counts: dict[Box, tuple[float, int, int]] = {}  # game clock, number, falls in a row
        self._last: dict[Box, tuple[np.ndarray, str]] = {}

    @property
    def priority(self) -> float:
        """Tickers show other games with periods and scores too, but small, and they stand still."""
        layout = self.layout
        tallest = max([layout.seen.height, *(score.seen.height for score in layout.scores)])
        signs = self.ran + bool(layout.period) + bool(layout.scores) / 2
        return (layout.seen.letter + tallest / 2) * 1.5**signs

    @property
    def parts(self) -> tuple[bool, bool, int]:
        """This changes when earlier readings lack something, or hold the shot clock."""
        return bool(self.layout.period), bool(self.layout.scores), len(self.shot_clocks)

    def read(self, time_s: float, image: np.ndarray) -> Reading:
        clock = parse_clock(self._text(image, self.layout.clock))
        if clock is None:
            return Reading(time_s)
        self._drop_shot_clocks(clock.seconds, image)
        period, scores = self._period(image), self._scores(image)
        if period is None and None in scores and (self.layout.period or self.layout.scores):
            return Reading(time_s)  # a price or a time of day that happens to lie there
        left, right = (math.nan if score is None else score for score in scores)
        return Reading(time_s, period or math.nan, clock.seconds, clock.step_s, left, right)

    def scores_in(self, image: np.ndarray) -> list[Word]:
        """The scores as words, with the text that they have in this picture."""
        texts = [(s.seen, self._text(image, s.box).strip()) for s in self.layout.scores]
        return [replace(word, text=text) for word, text in texts if text.isdecimal()]

    def _period(self, image: np.ndarray) -> int | None:
        text = self._text(image, self.layout.period) if self.layout.period else ""
        return parse_bare_period(text.strip().removesuffix("0"))  # 1Q and 2° can read as 10 and 20

    def _scores(self, image: np.ndarray) -> list[int | None]:
        """A border can read as one more digit, so the teams must be near each other."""
        scores = [parse_score(self._text(image, score.box)) for score in self.layout.scores]
        wide = [parse_score(self._text(image, score.wide)) or 0 for score in self.layout.scores]
        for side, score in enumerate(wide):
            if 100 <= score <= max(scores[1 - side] or 0, wide[1 - side]) + MAX_LEAD:
                scores[side] = score
        known = [score for score in scores if score is not None]
        return scores if known and max(known) <= min(known) + MAX_LEAD else [None, None]

    def _drop_shot_clocks(self, clock_s: float, image: np.ndarray) -> None:
        """A number that twice falls in step with the game clock is neither score nor period."""
        layout = self.layout
        for box in filter(None, [layout.period, *(score.box for score in layout.scores)]):
            number = parse_score(self._text(image, box))
            if number is None or number > SHOT_CLOCK_S:
                continue
            last_s, last, falls = self._counts.get(box, (clock_s, number, 0))
            in_step = clock_s < last_s and abs((last - number) - (last_s - clock_s)) <= 1
            if number == last and 0 <= last_s - clock_s < 2 and box in self._counts:
                continue
            falls = falls + 1 if number < last and in_step else 0
            self._counts[box] = clock_s, number, falls
            if falls == 2:
                self.shot_clocks.append(box)
                lost = {"period": None} if box == layout.period else {"scores": ()}
                self.layout = replace(self.layout, **lost)

    def move_to(self, layout: Layout) -> None:
        """Take a newer layout, but keep the parts that it lacks."""
        old = self.layout
        self.layout = replace(
            layout, period=layout.period or old.period, scores=layout.scores or old.scores
        )
        self._counts, self._last = {}, {}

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
