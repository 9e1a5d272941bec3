"""Where a scoreboard keeps its clock, period and scores, judged from the words of one frame."""

import itertools
import re
from dataclasses import dataclass, replace

from whodunk.basketball.scoreboard.notation import parse_clock, parse_period, parse_score
from whodunk.basketball.scoreboard.ocr import Word

Box = tuple[int, int, int, int]
SHOT_CLOCK_S = 35  # at most


@dataclass(frozen=True)
class Layout:
    seen: Word  # the clock as it was found
    clock: Box
    period: Box | None
    scores: tuple[Box, ...]  # none, or two in reading order


def find_layouts(words: list[Word]) -> list[Layout]:
    """A layout for everything that is written like a game clock."""
    words = [part for word in words for part in _split(word)]
    clocks = [word for word in words if parse_clock(word.text)]
    return [
        _layout(clock, [word for word in words if word is not clock])
        for clock in clocks
        if not any(_is_shot_clock(clock, other) for other in clocks)
    ]


def _split(word: Word) -> list[Word]:
    """Cut `4TH7:4224` around its clock, and `HOU96` before its score."""
    clock, named = parse_clock(word.text), re.fullmatch(r"[A-Z]{3,}(\d{1,3})", word.text)
    span = clock.span if clock else named.span(1) if named else ()
    cuts = sorted({0, *span, len(word.text)})
    return [
        replace(
            word, text=word.text[a:b], x1=word.x1 + a * word.letter, x2=word.x1 + b * word.letter
        )
        for a, b in itertools.pairwise(cuts)
    ]


def _is_shot_clock(word: Word, other: Word) -> bool:
    mine, theirs = parse_clock(word.text), parse_clock(other.text)
    assert mine and theirs
    return mine.step_s < 1 and mine.seconds < theirs.seconds and word.gap(other) < 3 * word.height


def _layout(clock: Word, words: list[Word]) -> Layout:
    periods = [w for w in words if parse_period(w.text) and clock.gap(w) < 5 * clock.height]
    period = min((w for w in periods if not _is_prose(w, words)), key=clock.gap, default=None)
    return Layout(
        clock,
        _room(clock, words, letters=5),
        _room(period, [clock, *words], letters=3) if period else None,
        tuple(_room(score, [clock, *words], letters=3) for score in _scores(clock, words)),
    )


def _is_prose(ordinal: Word, words: list[Word]) -> bool:
    """As in FIRST ROUND or 2nd IN WEST, unlike 1st Qtr and 2ND HALF."""
    return any(
        re.fullmatch("[A-Z]{2,}", word.text.upper())
        and not word.text.upper().startswith(("Q", "OT", "HALF", "PER"))
        and ordinal.in_line(word)
        and word.x > ordinal.x
        and ordinal.gap(word) < 0.5 * ordinal.height
        for word in words
    )


def _scores(clock: Word, words: list[Word]) -> list[Word]:
    """The two largest numbers that look like a pair. Shot clocks and timeouts have no twin."""
    numbers = [
        word
        for word in words
        if re.fullmatch(r"0|[1-9]\d{0,2}", word.text, re.ASCII)
        and parse_score(word.text) is not None
        and abs(word.y - clock.y) < 3 * clock.height
        and word.height > 0.75 * clock.height
    ]
    pairs = [pair for pair in itertools.combinations(numbers, 2) if _are_twins(*pair, clock)]

    def priority(pair: tuple[Word, Word]) -> float:
        doubts = sum(int(w.text) <= SHOT_CLOCK_S and clock.gap(w) < 2 * clock.height for w in pair)
        stacked = not pair[0].in_line(pair[1])
        size = min(word.height for word in pair) * 0.8 ** (doubts + stacked / 2)
        return size - 0.01 * sum(map(clock.gap, pair))

    return sorted(max(pairs, key=priority, default=()), key=lambda word: word.x + 3 * word.y)


def _are_twins(a: Word, b: Word, clock: Word) -> bool:
    if not 0.7 < a.height / b.height < 1 / 0.7:
        return False
    if not a.in_line(b):
        return abs(a.x - b.x) < a.height
    same_side = (a.x - clock.x) * (b.x - clock.x) > 0
    either_side = 0.5 < abs(a.x - clock.x) / (abs(b.x - clock.x) + 1) < 2
    return same_side or either_side or not a.in_line(clock)


def _room(word: Word, others: list[Word], letters: int) -> Box:
    """The word's box, with room to grow to so many letters, short of its neighbours."""
    margin = (max(letters - len(word.text), 0) + 0.6) * min(word.letter, 0.6 * word.height)
    x1, x2 = word.x1 - margin, word.x2 + margin
    for other in filter(word.in_line, others):
        if other.x < word.x1:
            x1 = max(x1, min(other.x2 + 0.1 * word.height, (other.x2 + word.x1) / 2))
        elif other.x > word.x2:
            x2 = min(x2, max(other.x1 - 0.1 * word.height, (other.x1 + word.x2) / 2))
    return max(round(x1), 0), max(round(word.y1), 0), round(x2) + 1, round(word.y2) + 1
