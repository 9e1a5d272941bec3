import numpy as np
import pytest
from basketball.align.broadcast import readings, shots

from whodunk.basketball.alignment.scores import (
    check_scores,
    with_periods,
    without_false_scores,
    without_other_games,
)
from whodunk.basketball.alignment.windows import find_windows
from whodunk.basketball.scoreboard.timemap import fit_map

# The game stands at 40 to 30 all through the video.
LOG = shots(
    ("layup", 560, True, 40),
    ("two-point", 496, False, 40),
    ("free-throw", 492, False, 40),
    ("dunk", 400, True, 42),
).astype({"home_score": float})
LOG["board_period"] = LOG.period


def checked(scores_at, period=2):
    """The rows of the log that get a window, and whether the scores agree at each."""
    timemap = fit_map(readings(14, lambda t: 500.5 - min(t, 8), scores_at, period))
    timemap = with_periods(without_false_scores(timemap, LOG), LOG)
    windows = find_windows(LOG, without_other_games(timemap, LOG))
    return list(windows), check_scores(LOG, find_windows(LOG, timemap), timemap).tolist()


@pytest.mark.parametrize(
    "scores_at",
    [
        lambda _: (30, 40),
        lambda _: (30, 4),
        lambda _: (24, 30),
        lambda t: (40, (20.5 - min(t, 8)) // 1),
    ],
    ids=["scores", "fouls", "a standing shot clock", "a running shot clock"],
)
def test_one_true_score_is_enough_to_know_the_game(scores_at):
    assert checked(scores_at) == ([1, 2], [True, True])


def test_one_true_score_stands_in_for_the_period():
    assert checked(lambda t: (40, (20.5 - min(t, 8)) // 1), np.nan) == ([1, 2], [True, True])


def test_the_fouls_of_both_teams_say_nothing():
    assert checked(lambda _: (3, 4)) == ([1, 2], [])


@pytest.mark.parametrize("scores", [(51, 47), (22, 19), (55, 4)])
def test_another_game_still_disagrees(scores):
    _, agree = checked(lambda _: scores)
    assert agree
    assert not any(agree)
