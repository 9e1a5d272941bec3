"""What the picture says of one player."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from whodunk.basketball.identity.numbers import NUMBERS, PRIOR, posterior

LIGHT, DARK = "light", "dark"
MIN_KIT_LOG_ODDS = 1.2
MIN_NUMBER_PROBABILITY = 0.85
UNLISTED = 0.05  # the odds of a number that a roster lacks, against those with no roster


@dataclass(frozen=True)
class Reading:
    light: float  # the log-odds that his kit is the lighter of the two; 0 says nothing
    votes: np.ndarray  # the log-likelihood ratio of each of NUMBERS; zeros say nothing

    @property
    def kit(self) -> str:
        """LIGHT, DARK, or "" when unsure."""
        return "" if abs(self.light) < MIN_KIT_LOG_ODDS else LIGHT if self.light > 0 else DARK

    def number(self, listed: Collection[str] = ()) -> str:
        """Empty when unsure. One that is not `listed` needs more votes, as rosters have gaps."""
        weights = np.where(np.isin(NUMBERS, list(listed)), 1, UNLISTED)
        found = posterior(self.votes, PRIOR * weights)
        best = int(found.argmax())
        is_sure = found[best] >= MIN_NUMBER_PROBABILITY and self.votes[best] > 1
        return NUMBERS[best] if is_sure else ""
