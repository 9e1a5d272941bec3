"""Whether the scores in a video are those of the play-by-play."""

import pandas as pd

from whodunk.align.timemap import TimeMap
from whodunk.align.windows import Window


def check_scores(shots: pd.DataFrame, windows: dict[int, Window], timemap: TimeMap) -> pd.Series:
    """For each shot with a score on show around it, whether the play-by-play has that score.

    The graphic may be a shot or two behind, or already ahead, and either team may come first.
    """
    agree = {}
    for row, window in windows.items():
        shown = timemap.scores.loc[window.times_s[0] - 5 : window.times_s[-1] + 5]
        if not shown.empty:
            logged = set().union(*map(_scores_around, shots.loc[row - 1 : row].itertuples()))
            agree[row] = any(frozenset(pair) in logged for pair in shown.to_numpy())
    return pd.Series(agree, dtype=bool)


def _scores_around(shot: pd.Series) -> set[frozenset[float]]:
    ours, theirs = shot.home_score, shot.away_score
    if shot.team != shot.home:
        ours, theirs = theirs, ours
    return {frozenset((ours - points, theirs)) for points in range(4 if shot.made else 1)}
