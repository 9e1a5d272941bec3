"""The events that someone asks for, such as all threes by one player."""

import difflib
import logging
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from whodunk.errors import UserError
from whodunk.io.files import safe_name
from whodunk.io.sheets.cells import jersey, name_key

MAX_NAMES_SHOWN = 10
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Selection:
    """A name may be typed without accents, or in part, as long as only one fits."""

    names: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by column; any will do
    made: bool | None = None
    min_confidence: float = 0

    def require_among(self, column: str, names: Sequence[str]) -> None:
        """Finds a mistyped name before there are any rows."""
        for text in self.names.get(column, []):
            _meant(text, column, pd.Series(names))

    def by_name(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The rows that have the wanted names and outcome."""
        if rows.empty:
            raise UserError("There is no clip to export. results/events.csv says why.")
        meant = {
            column: [name for text in texts for name in _meant(text, column, rows[column])]
            for column, texts in self.names.items()
        }
        for column, names in meant.items():
            rows = rows[rows[column].isin(names)]
        if rows.empty:
            asked = " and ".join(f"{name} {' or '.join(texts)}" for name, texts in meant.items())
            raise UserError(f"No clip has {asked}. Leave out a filter.")
        return rows if self.made is None else self._by_outcome(rows)

    def _by_outcome(self, rows: pd.DataFrame) -> pd.DataFrame:
        outcome, chosen = "made" if self.made else "missed", rows.made.astype(float) == self.made
        if not chosen.any():
            raise UserError(f"None of these shots is known to be {outcome}. Leave out --{outcome}.")
        if rows.made.isna().any():
            log.warning("Shots of unknown outcome are left out.")
        return rows[chosen]

    def by_confidence(self, rows: pd.DataFrame) -> pd.DataFrame:
        low = rows.confidence < self.min_confidence
        if low.all():
            raise UserError(
                f"The highest confidence of these clips is {rows.confidence.max():.2f}. "
                "Lower --min-confidence."
            )
        if low.any():
            log.info("Clips left out for their low confidence: %d.", low.sum())
        if self.min_confidence and (count := rows.confidence.isna().sum()):
            log.warning("Clips that are kept although their confidence is unknown: %d.", count)
        return rows[~low]


def _meant(text: str, column: str, values: pd.Series) -> list[str]:
    """Every spelling of the one name that fits. A number fits only as a whole."""
    names, key = sorted(set(values) - {""}), _key(text)
    if column == "number":
        fitting = [name for name in names if name == jersey(text)]
    else:
        fitting = (
            [name for name in names if name_key(name) == name_key(text) or name == safe_name(text)]
            or [name for name in names if _key(name) == key]
            or [name for name in names if key in _key(name)]
        )
    if len(set(map(name_key, fitting))) == 1:
        return fitting
    fault = "fits several" if fitting else "fits none"
    offered = fitting or difflib.get_close_matches(text, names) or names
    advice = f"Choose from: {', '.join(offered[:MAX_NAMES_SHOWN])}" if names else "Leave it out"
    raise UserError(f"--{column} {text!r} {fault}. {advice}.")


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())
