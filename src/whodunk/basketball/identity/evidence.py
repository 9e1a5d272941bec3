"""A log's word on who shot, as evidence for the box."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from whodunk.basketball.identity.numbers import NUMBERS, PRIOR, posterior
from whodunk.basketball.identity.reading import DARK, LIGHT, Reading

# How often a reading is of someone else, or the log is wrong. That bounds each term.
KIT_ERROR, NUMBER_ERROR = 0.1, 0.15
WEIGHT = 0.7  # readings are least reliable in the tangles where the choice is close
MIN_TEAM_LOG_ODDS = 3.0


def shooter_log_odds(readings: Sequence[Reading], number: str, kit: str) -> np.ndarray:
    """What to add to each candidate's log-odds. An empty `number` or `kit` adds nothing."""
    terms = np.zeros(len(readings))
    if kit:
        terms += _kit_log_ratios(readings, kit)
    if number in NUMBERS:
        at = NUMBERS.index(number)
        ratios = np.array([posterior(reading.votes)[at] for reading in readings]) / PRIOR[at]
        terms += np.log(NUMBER_ERROR + (1 - NUMBER_ERROR) * ratios)
    return WEIGHT * terms


def team_kits(teams: Sequence[str], readings: Sequence[Reading]) -> dict[str, str]:
    """The kit of each team, from the logged team and the chosen shooter of each of a game's shots.

    It is empty when the shots do not settle it, or name more than two teams.
    """
    names = sorted(set(teams) - {""})
    if not 1 <= len(names) <= 2:
        return {}
    signs = np.array([(team == names[0]) - (team in names[1:]) for team in teams])
    first_is_light = signs @ (_kit_log_ratios(readings, LIGHT) - _kit_log_ratios(readings, DARK))
    kits = (LIGHT, DARK) if first_is_light > 0 else (DARK, LIGHT)
    return dict(zip(names, kits, strict=False)) if abs(first_is_light) >= MIN_TEAM_LOG_ODDS else {}


def _kit_log_ratios(readings: Sequence[Reading], kit: str) -> np.ndarray:
    wears = expit({LIGHT: 1, DARK: -1}[kit] * np.array([reading.light for reading in readings]))
    return np.asarray(np.log(KIT_ERROR + (1 - KIT_ERROR) * 2 * wears))
