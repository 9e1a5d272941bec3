"""What the scores say of a video: whether it is this game, and which period it shows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from whodunk.basketball.alignment.windows import Window
from whodunk.basketball.scoreboard.timemap import Piece, TimeMap


def check_scores(shots: pd.DataFrame, windows: dict[int, Window], timemap: TimeMap) -> pd.Series:
    """For each shot with a score on show around it, whether the play-by-play has that score.

    The graphic may be a shot or two behind, or already ahead, and either team may come first.
    """
    agree = {}
    for row, window in windows.items():
        shown = timemap.scores.loc[window.times_s[0] - 5 : window.times_s[-1] + 5]
        if not shown.empty and pd.notna(shots.home_score[row] + shots.away_score[row]):
            logged = set().union(*map(_scores_around, shots.loc[row - 1 : row].itertuples()))
            agree[row] = any(frozenset(pair) in logged for pair in shown.to_numpy())
    return pd.Series(agree, dtype=bool)


def with_periods(timemap: TimeMap, shots: pd.DataFrame) -> TimeMap:
    """Where no period was read, take that of the shot with the nearest score and clock."""
    logged = _logged(shots)

    def dated(piece: Piece) -> Piece:
        if not np.isnan(piece.period):
            return piece
        shown = _shown(piece, timemap)
        apart = np.abs(logged - shown).sum(axis=1) + np.abs(shots.clock_s - piece.clock_s) / 30
        return (
            piece
            if apart.isna().all()
            else replace(piece, period=shots.board_period[apart.idxmin()])
        )

    return replace(timemap, pieces=[*map(dated, timemap.pieces)])


def without_other_games(timemap: TimeMap, shots: pd.DataFrame) -> TimeMap:
    """Drop the pieces, such as half-time highlights, in which neither score is this game's."""
    logged = _logged(shots)

    def is_ours(piece: Piece) -> bool:
        now = shots.board_period == piece.period
        # The graphic lags, and the log may have gaps: all that is sure is that scores only rise.
        before = (shots.board_period < piece.period) | now & (shots.clock_s > piece.clock_s + 30)
        after = (shots.board_period > piece.period) | now & (
            shots.clock_s < piece.clock_at(piece.end_s) - 5
        )
        least = logged[before][-1] if before.any() else 0
        most = logged[after][0] if after.any() else np.inf
        shown = _shown(piece, timemap)
        return not ((shown < least) | (shown > most)).all()

    return replace(timemap, pieces=[*filter(is_ours, timemap.pieces)])


def _logged(shots: pd.DataFrame) -> np.ndarray:
    return np.sort(shots[["home_score", "away_score"]].to_numpy(float))


def _shown(piece: Piece, timemap: TimeMap) -> np.ndarray:
    """The lower and the higher score in the middle of a piece, or NaN."""
    scores = timemap.scores.loc[piece.start_s : piece.end_s].to_numpy()
    return np.median(np.sort(scores), axis=0) if len(scores) else np.full(2, np.nan)


def _scores_around(shot: pd.Series) -> set[frozenset[float]]:
    """The score after a shot, and what it can have been before."""
    after = shot.home_score, shot.away_score
    points = range(4 if shot.made else 1)
    return {frozenset((a - gain, b)) for a, b in (after, after[::-1]) for gain in points}
