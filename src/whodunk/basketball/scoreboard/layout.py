"""Where a scoreboard keeps its clock, period and scores, judged from the words of one frame."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from whodunk.basketball.scoreboard.notation import (
    PERIOD_NAMES,
    SHOT_CLOCK_S,
    parse_bare_period,
    parse_clock,
    parse_period,
    parse_score,
)
from whodunk.basketball.scoreboard.ocr import Word

Box = tuple[int, int, int, int]
_COUNTS = re.compile(r"(FO?U[LI]S?|FO..S|FLS|TIME.?OUTS?|T\.?O\.?[LS]|PTS)\W*", re.I)


@dataclass(frozen=True)
class Score:
    seen: Word
    box: Box  # with room for two digits. More room takes in logos and borders.
    wide: Box  # for three


@dataclass(frozen=True)
class Layout:
    seen: Word  # the clock as it was found
    clock: Box
    period: Box | None
    scores: tuple[Score, ...]  # none, or two in reading order


def find_clocks(words: list[Word]) -> list[Word]:
    """Everything that is written like a game clock."""
    clocks = [part for word in words for part in _split(word) if parse_clock(part.text)]
    return [c for c in clocks if not any(_is_shot_clock(c, other) for other in clocks)]


def find_layout(clock: Word, words: list[Word], shot_clocks: Sequence[Box] = ()) -> Layout:
    """The layout round a clock. `words` may come from several looks, and so overlap."""
    parts = [part for word in words for part in _split_scores(word, clock) or _split(word)]
    words = [part for part in parts if not _overlap(part, clock)]
    free = [w for w in words if not any(_is_inside(w, box) for box in shot_clocks)]
    period = _period(clock, words)
    scores = _scores(clock, period, [w for w in free if not (period and _overlap(w, period))])
    if scores and not period:
        period = _bare_period(clock, [w for w in free if not any(_overlap(w, s) for s in scores)])
    others = [clock, *words]
    return Layout(
        clock,
        _room(clock, words, letters=5),
        _room(period, others, letters=3) if period else None,
        tuple(Score(s, _room(s, others, letters=2), _room(s, others, letters=3)) for s in scores),
    )


def _overlap(a: Word, b: Word) -> bool:
    return a.in_line(b) and (b.x1 < a.x < b.x2 or a.x1 < b.x < a.x2)


def _is_inside(word: Word, box: Box) -> bool:
    return box[0] < word.x < box[2] and box[1] < word.y < box[3]


def _split(word: Word) -> list[Word]:
    """Cut `4TH7:4224` around its clock, and `HOU96` before its score."""
    clock, named = parse_clock(word.text), re.fullmatch(r"[A-Z]{3,}(\d{1,3})", word.text)
    span = clock.span if clock else named.span(1) if named and not parse_period(word.text) else ()
    return _cut(word, span)


def _split_scores(word: Word, clock: Word) -> list[Word]:
    """Cut a large `69-65` in two. A small one is a team's record."""
    pair = re.fullmatch(r"\d{1,3}([^\w\s])\d{1,3}", word.text)
    large = word.height > 1.25 * clock.height and not _overlap(word, clock)
    return _cut(word, pair.span(1)) if pair and large else []


def _cut(word: Word, span: tuple[int, ...]) -> list[Word]:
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


def _period(clock: Word, words: list[Word]) -> Word | None:
    """A word that says so itself, or a digit beside a word for period."""
    names = [word for word in words if re.fullmatch(PERIOD_NAMES, word.text.upper())]

    def is_period(word: Word) -> bool:
        if parse_period(word.text):
            return not _is_prose(word, words)
        named = any(word.in_line(name) and word.gap(name) < 0.6 * word.height for name in names)
        return named and bool(parse_bare_period(word.text))

    near = [word for word in words if clock.gap(word) < 5 * clock.height and is_period(word)]
    # In 2nd Qtr 4, the digit is the shot clock.
    return min(near, key=lambda word: (not parse_period(word.text), clock.gap(word)), default=None)


def _bare_period(clock: Word, words: list[Word]) -> Word | None:
    """A digit just before the clock. One after it is the shot clock."""
    before = [word for word in words if word.x < clock.x and _is_next_to(word, clock, words)]
    digits = [word for word in before if parse_bare_period(word.text)]
    return min((w for w in digits if not _is_count(w, words)), key=clock.gap, default=None)


def _is_next_to(word: Word, clock: Word, words: list[Word]) -> bool:
    """In the clock's line and near it, with no word between them."""
    left, right = sorted([word, clock], key=lambda each: each.x)
    between = (w for w in words if w.in_line(clock) and left.x2 < w.x < right.x1)
    return (
        word.in_line(clock)
        and word.gap(clock) < 3 * clock.height
        and not any(w.text.isalnum() for w in between)
    )


def _is_count(number: Word, words: list[Word]) -> bool:
    """Whether a label just before or above a small number says that it counts fouls or the like."""
    return any(
        _COUNTS.fullmatch(label.text)
        and number.height < 1.5 * label.height
        and number.gap(label) < 0.6 * label.height
        and (label.x < number.x if label.in_line(number) else label.y < number.y)
        for label in words
    )


def _scores(clock: Word, period: Word | None, words: list[Word]) -> list[Word]:
    """The two largest numbers that look like a pair. Shot clocks and timeouts have no twin."""
    numbers = [
        word
        for word in words
        if re.fullmatch(r"[0O]|[1-9]\d{0,2}", word.text, re.ASCII)
        and parse_score(word.text) is not None
        and abs(word.y - clock.y) < 3 * clock.height
        and word.height > 0.7 * clock.height
        and not _is_count(word, words)
    ]
    beside = [*words, period] if period else words
    doubtful = {word for word in numbers if _may_be_shot_clock(word, clock, period, beside)}

    def is_pair(a: Word, b: Word) -> bool:
        # A score follows the clock directly only where the other one comes before it.
        after = [word for word in (a, b) if word in doubtful and word.x > clock.x1]
        flanking = a.in_line(b) and min(a.x, b.x) < clock.x1 and max(a.x, b.x) > clock.x2
        return _are_twins(a, b, clock, period) and (flanking or not after)

    def priority(pair: tuple[Word, Word]) -> float:
        stacked = not pair[0].in_line(pair[1])
        digit = any(len(word.text) == 1 for word in pair)  # as fouls are
        size = min(word.height for word in pair) * 0.7 ** len(doubtful & {*pair})
        size *= 0.9**stacked * 0.85**digit
        return size - 0.01 * sum(map(clock.gap, pair))

    pairs = [pair for pair in itertools.combinations(numbers, 2) if is_pair(*pair)]
    return sorted(max(pairs, key=priority, default=()), key=lambda word: word.x + 3 * word.y)


def _may_be_shot_clock(number: Word, clock: Word, period: Word | None, words: list[Word]) -> bool:
    stacked = clock.x1 < number.x < clock.x2 and number.gap(clock) < clock.height
    after_period = period and number.x > period.x and _is_next_to(number, period, words)
    return (
        (parse_score(number.text) or 0) <= SHOT_CLOCK_S
        and number.height < 1.4 * clock.height
        and bool(stacked or after_period or _is_next_to(number, clock, words))
    )


def _are_twins(a: Word, b: Word, clock: Word, period: Word | None) -> bool:
    if _overlap(a, b) or not 0.7 < a.height / b.height < 1 / 0.7:
        return False
    if not a.in_line(b):
        return abs(a.x - b.x) < a.height and abs(a.y - b.y) > 0.6 * a.height
    same_side = (a.x - clock.x) * (b.x - clock.x) > 0
    middles = [clock.x, (clock.x + period.x) / 2] if period else [clock.x]
    either_side = any(0.5 < abs(a.x - x) / (abs(b.x - x) + 1) < 2 for x in middles)
    return same_side or either_side or not a.in_line(clock)


def _room(word: Word, others: list[Word], letters: int) -> Box:
    """The word's box, with room to grow to so many letters, short of its neighbours."""
    margin = (max(letters - len(word.text), 0) + 0.6) * min(word.letter, 0.6 * word.height)
    x1, x2 = word.x1 - margin, word.x2 + margin
    for other in (w for w in others if word.in_line(w) and not _overlap(word, w)):
        if other.x < word.x1:
            x1 = max(x1, min(other.x2 + 0.1 * word.height, (other.x2 + word.x1) / 2))
        elif other.x > word.x2:
            x2 = min(x2, max(other.x1 - 0.1 * word.height, (other.x1 + word.x2) / 2))
    return max(round(x1), 0), max(round(word.y1), 0), round(x2) + 1, round(word.y2) + 1
