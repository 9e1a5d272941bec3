"""Periods and clocks as people type them, as numbers to sort by. NaN where they can't be read."""

import math
import re

OVERTIME = 100  # sorts after any period that has a number


def period_number(period: str) -> float:
    """Of `2`, `Q2`, `2nd half`, `OT` or `2OT`."""
    digits = re.search(r"\d+", period)
    if re.search(r"(?<![a-z])(ot|overtime)", period.lower()):
        return OVERTIME + (int(digits[0]) if digits else 1)
    return int(digits[0]) if digits else math.nan


def clock_seconds(clock: str) -> float:
    shown = re.fullmatch(r"(?:(\d*):)?(\d+(?:[.,]\d+)?)", clock)
    return 60 * int(shown[1] or 0) + float(shown[2].replace(",", ".")) if shown else math.nan
