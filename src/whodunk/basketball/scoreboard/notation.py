"""How scoreboards write the clock, the period and the score."""

import re
from typing import NamedTuple

QUARTERS = 4  # overtime counts on from here, in games of halves too
LONGEST_PERIOD_S = 20 * 60
SHOT_CLOCK_S = 35  # at most

# 1'59 is 1:59, and 8"4 is 8.4.
_MARKS = str.maketrans(
    dict.fromkeys("\N{FULLWIDTH COLON}'\N{RIGHT SINGLE QUOTATION MARK}\N{PRIME}", ":")
    | dict.fromkeys(',"\N{RIGHT DOUBLE QUOTATION MARK}\N{DOUBLE PRIME}', ".")
)
PERIOD_NAMES = "QUARTER|QTR|QT|PERIODO|PERIODE|PERIOD|PER|HALF|CUARTO|QUARTO|VIERTEL|节|節|쿼터"

# A shot clock may follow with no space, so nothing is asked of the next digit.
_MINUTES = re.compile(
    r"(?:(?<=Q[1-4])|(?<![\dQ:]))(\d{1,2}):([0-5]\d)(?:\.(\d))?(?!\s?[AP]M)", re.A
)
_DOTTED = re.compile(r"(?<![\d.:$])(1?\d)\.([0-5]\d)(?!\d)", re.A)  # OCR's 1.59 for 1'59
_SECONDS = re.compile(r"(?<![\d.$])([0-5]?\d)\.(\d)", re.A)
_ORDINALS = ("[1IL]ST|FIRST", "2ND|SECOND(?!S)", "3RD|THIRD", "[4AG]TH(?![A-Z])|4TH|FOURTH")
_PERIODS = [
    re.compile(
        rf"(?<![A-Z])(?:{ordinal})(?! ?R[DON])|"  # not a round of the playoffs
        rf"(?<![A-Z])(?:[QHP]|(?:{PERIOD_NAMES}) ?){n}|"
        rf"(?<!\d){n}(?:[QHPCº°ª]|ER|RE|[EÈ]ME|\.? ?(?:{PERIOD_NAMES}))(?![A-Z])"
    )
    for n, ordinal in enumerate(_ORDINALS, 1)
]
_OVERTIME = re.compile(
    r"(?<![A-Z])(?:([1-9])(?:ST|ND|RD|TH)? ?)?(?:[O0]T|OVERTIME)([1-9])?(?![A-Z])"
)
# What is left of a period when its small letters are misread, or it has none: 2No, 03 for Q3, 4.
_BARE = re.compile(r"[^\w:.]*[0O]?([1-4])(?:/4|[^\d:]{0,3})")


class Clock(NamedTuple):
    seconds: float
    step_s: float  # the display shows seconds, or tenths
    span: tuple[int, int]  # in the text


def parse_clock(text: str) -> Clock | None:
    """The game clock in a line. A shot clock that shows tenths never has more time left."""
    text = text.translate(_MARKS)
    text = text if _MINUTES.search(text) else _DOTTED.sub(r"\1:\2", text)
    clocks = [
        Clock(60 * int(m[1]) + float(f"{m[2]}.{m[3] or 0}"), 0.1 if m[3] else 1.0, m.span())
        for m in _MINUTES.finditer(text)
    ] or [Clock(float(m[0]), 0.1, m.span()) for m in _SECONDS.finditer(text)]
    return max((clock for clock in clocks if clock.seconds <= LONGEST_PERIOD_S), default=None)


def parse_period(text: str) -> int | None:
    if clock := parse_clock(text):
        text = f"{text[: clock.span[0]]} | {text[clock.span[1] :]}"
    text = text.upper()
    if overtime := _OVERTIME.search(text):
        return QUARTERS + int(overtime[1] or overtime[2] or 1)
    return next((n for n, pattern in enumerate(_PERIODS, 1) if pattern.search(text)), None)


def parse_bare_period(text: str) -> int | None:
    """A period that only its place on the scoreboard shows to be one."""
    bare = _BARE.fullmatch(text.strip())
    return parse_period(text) or (int(bare[1]) if bare else None)


def parse_score(text: str) -> int | None:
    digits = max(
        re.findall(r"[0-9]+", "0" if text.strip() in ("O", "o") else text), key=len, default=""
    )
    return int(digits) if 0 < len(digits) <= 3 and int(digits) < 200 else None
