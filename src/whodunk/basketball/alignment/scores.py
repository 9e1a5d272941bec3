"""What the scores say of a video: whether it is this game, and which period it shows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from whodunk.basketball.alignment.windows import Window
from whodunk.basketball.scoreboard.notation import SHOT_CLOCK_S
from whodunk.basketball.scoreboard.timemap import SIDES, Piece, TimeMap


def without_false_scores(timemap: TimeMap, shots: pd.DataFrame) -> TimeMap:
    """Blank a side whose numbers are fouls or the shot clock. They would suit no game's log."""
    if not timemap.pieces or shots.empty:
        return timemap
    readings, pieces = timemap.readings, [*map(timemap.piece_at, timemap.readings.time_s)]
    bounds = {p: _bounds_at(p.period, p.clock_s, p.clock_at(p.end_s), shots) for p in set(pieces)}
    lowest, highest = np.transpose([(bounds[p][0][0], bounds[p][1][1]) for p in pieces])
    fits = {s: readings[s].between(lowest, highest)[readings[s].notna()].mean() for s in SIDES}

    def is_false(side: str) -> bool:
        read = readings[side].notna()
        numbers = readings[side][read]
        if not numbers.quantile(0.9) <= SHOT_CLOCK_S:
            return False
        changes, ticks = numbers.diff(), readings.clock_s[read].diff()
        with_clock = ((changes < 0) & ((changes - ticks).abs() <= 1)).sum()
        too_low = numbers < lowest[read] / 2 - 3  # for any game at that stage
        odd_one = fits[side] < 0.5 < max(fits.values())
        return with_clock >= max(2, (changes > 0).sum()) or too_low.mean() > 0.5 or odd_one

    false = filter(is_false, SIDES)
    return replace(timemap, readings=readings.assign(**dict.fromkeys(false, np.nan)))


def check_scores(shots: pd.DataFrame, windows: dict[int, Window], timemap: TimeMap) -> pd.Series:
    """For each shot with a score on show around it, whether the play-by-play has that score.

    The graphic may be a shot or two behind, or already ahead, and either team may come first.
    One right score beside a number that may be the shot clock or fouls says nothing.
    """
    agree = {}
    for row, window in windows.items():
        shown = timemap.sides.loc[window.times_s[0] - 5 : window.times_s[-1] + 5]
        if not shown.empty and pd.notna(shots.home_score[row] + shots.away_score[row]):
            logged = set().union(*map(_scores_around, shots.loc[row - 1 : row].itertuples()))
            pairs = [(seen, pair) for seen in shown.drop_duplicates().to_numpy() for pair in logged]
            if any(_is_part(*each) for each in pairs):
                agree[row] = True
            elif not any(_is_half(*each) for each in pairs):
                agree[row] = False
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

    def is_ours(piece: Piece) -> bool:
        least, most = _bounds_at(piece.period, piece.clock_s, piece.clock_at(piece.end_s), shots)
        shown = _shown(piece, timemap)
        return not ((shown < least) | (shown > most)).all()

    return replace(timemap, pieces=[*filter(is_ours, timemap.pieces)])


def _bounds_at(
    period: float, from_s: float, to_s: float, shots: pd.DataFrame
) -> tuple[np.ndarray, np.ndarray]:
    """The least and the most that the lower and the higher score can be between two clocks."""
    logged, now = _logged(shots), shots.board_period == period
    # The graphic lags, and the log may have gaps: all that is sure is that scores only rise.
    before = (shots.board_period < period) | now & (shots.clock_s > from_s + 30)
    after = (shots.board_period > period) | now & (shots.clock_s < to_s - 5)
    return (
        logged[before][-1] if before.any() else np.zeros(2),
        logged[after][0] if after.any() else np.full(2, np.inf),
    )


def _logged(shots: pd.DataFrame) -> np.ndarray:
    return np.sort(shots[["home_score", "away_score"]].to_numpy(float))


def _shown(piece: Piece, timemap: TimeMap) -> np.ndarray:
    """The lower and the higher score in the middle of a piece, one score twice, or NaN."""
    scores = timemap.sides.loc[piece.start_s : piece.end_s].to_numpy()
    return np.median(np.sort(scores), axis=0)[[0, -1]] if scores.size else np.full(2, np.nan)


def _is_part(seen: np.ndarray, pair: frozenset[float]) -> bool:
    return frozenset(seen) == pair if len(seen) == 2 else seen[0] in pair


def _is_half(seen: np.ndarray, pair: frozenset[float]) -> bool:
    return any(a in pair and b <= SHOT_CLOCK_S for a, b in (seen[[0, -1]], seen[[-1, 0]]))


def _scores_around(shot: pd.Series) -> set[frozenset[float]]:
    """The score after a shot, and what it can have been before."""
    after = shot.home_score, shot.away_score
    points = range(4 if shot.made else 1)
    return {frozenset((a - gain, b)) for a, b in (after, after[::-1]) for gain in points}
