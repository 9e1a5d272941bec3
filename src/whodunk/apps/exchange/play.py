"""A play as a reel or a timeline shows it, and the words for what is known of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from whodunk.grounding.merging import filled
from whodunk.io.sheets.columns import DETAILS

UNSURE_BELOW = 0.5


@dataclass(frozen=True)
class Play:
    """`about` has the columns of results/events.csv, of which all but the time may be missing.

    Its `confidence` is the lower of two: that there is a shot, and that the boxes are right.
    """

    about: Mapping[Any, Any]
    path: str  # of its video
    boxes: pd.DataFrame  # time_s, the corners and `visible`, in order of time

    @property
    def is_unsure(self) -> bool:
        return bool(self.about.get("confidence", 1) < UNSURE_BELOW)

    def span(self, before_s: float, after_s: float, duration_s: float) -> tuple[float, float]:
        time_s = self.about["time_s"]
        return max(time_s - before_s, 0), min(time_s + after_s, duration_s)


def details_of(row: Mapping[Any, Any]) -> dict[str, str]:
    """Those that are known, as text. `made` is "made" or "missed"."""
    known = filled(row, DETAILS)
    outcome = {"made": "made" if known["made"] else "missed"} if "made" in known else {}
    return {name: str(value) for name, value in known.items()} | outcome


def period_name(row: Mapping[Any, Any]) -> str:
    """As a scoreboard has it. Only a log says where overtime begins."""
    period = details_of(row).get("period", "")
    if not period.isdecimal():
        return period
    if (overtime := int(period) - row.get("regulation_periods", float("inf"))) > 0:
        return f"{overtime:.0f}OT".removeprefix("1")
    return period + {"1": "st", "2": "nd", "3": "rd"}.get(period, "th")
