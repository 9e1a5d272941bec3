"""When a shot can have been released, by the scoreboard and the play-by-play alone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import norm

from whodunk.basketball.scoreboard.timemap import Piece, TimeMap

FREE_THROW = "free-throw"
STEP_S = 0.05  # of video, between the moments that are weighed
LATE_S, LATE_SPREAD_S = 1.3, 1.1  # how long after the release ESPN logs a field goal
OVERRUN_S = 0.7  # a shot can follow the whistle, or a scoreboard come late
SCORE_LAG_S = (1.0, 9.0)  # from a release to the new score on the graphic
USUAL_WAIT_S = 20.0  # for a free throw; a file that shows less may well have missed it
WALLCLOCK_SPREAD_S = 5.0


@dataclass(frozen=True)
class Window:
    """The chance of the release at each of some moments. The rest lies outside the video."""

    steps: np.ndarray  # moments, in STEP_S, ascending
    probabilities: np.ndarray

    @property
    def times_s(self) -> np.ndarray:
        return self.steps * STEP_S


def find_windows(shots: pd.DataFrame, timemap: TimeMap) -> dict[int, Window]:
    """The windows of the shots that the clock passes, by their rows. `shots` has `board_period`."""
    runs = _live_runs(timemap.pieces)
    free = shots.action == FREE_THROW
    windows = {shot.Index: _field_goal(shot, runs, timemap) for shot in shots[~free].itertuples()}
    # Wallclock less video time, at each field goal.
    offsets = pd.Series(
        {
            row: shots.wallclock_s[row] - np.average(window.times_s, weights=window.probabilities)
            for row, window in windows.items()
            if window.probabilities.sum() > 0.9
        },
        dtype=float,
    ).reindex(shots.index)
    uncut = (offsets.ffill() - offsets.bfill()).abs() < 2 * WALLCLOCK_SPREAD_S
    expected_s = (shots.wallclock_s - offsets.interpolate()).where(uncut)
    for shot in shots[free].itertuples():
        windows[shot.Index] = _free_throw(shot, expected_s[shot.Index], timemap)
    return {row: windows[row] for row in shots.index if windows[row].probabilities.sum() > 0.01}


def _live_runs(pieces: list[Piece]) -> list[Piece]:
    """A run over game time that the video has shown before is a replay."""
    live: list[Piece] = []
    for run in (piece for piece in pieces if piece.rate):
        middle_s = run.clock_at((run.start_s + run.end_s) / 2)
        if not any(
            p.period == run.period and p.clock_at(p.end_s) < middle_s < p.clock_s for p in live
        ):
            live.append(run)
    return live


def _steps(start_s: float, end_s: float, timemap: TimeMap) -> np.ndarray:
    """The moments between two times at which the scoreboard is up, as it is in live play."""
    steps = np.arange(np.ceil(start_s / STEP_S), np.floor(end_s / STEP_S) + 1, dtype=int)
    if not len(steps):
        return steps
    starts_s, ends_s = np.transpose(timemap.shown)
    times_s = steps[:, None] * STEP_S
    shown = ((times_s >= starts_s - OVERRUN_S) & (times_s <= ends_s + OVERRUN_S)).any(axis=1)
    return steps[shown & (steps >= 0) & (steps * STEP_S <= timemap.readings.time_s.iloc[-1])]


def _field_goal(shot: pd.Series, runs: list[Piece], timemap: TimeMap) -> Window:
    likeliest_s = shot.clock_s + 0.5 * (shot.clock_s % 1 == 0) + LATE_S
    reach_s = 2.7 * LATE_SPREAD_S
    probabilities: dict[int, float] = {}
    for run in (run for run in runs if run.period == shot.board_period):
        start_s = max(run.time_of(likeliest_s + reach_s), run.start_s - OVERRUN_S / run.rate)
        end_s = min(run.time_of(likeliest_s - reach_s), run.end_s + OVERRUN_S / run.rate)
        for step in _steps(start_s, end_s, timemap):
            probabilities[step] = run.clock_at(step * STEP_S)
    steps = np.array(sorted(probabilities), dtype=int)
    clocks_s = np.array([probabilities[step] for step in steps])
    if not len(steps):
        return Window(steps, clocks_s)
    density = norm.pdf(clocks_s, likeliest_s, LATE_SPREAD_S) * timemap.speed * STEP_S
    return Window(steps, density / max(norm.sf(0, likeliest_s, LATE_SPREAD_S), density.sum()))


def _free_throw(shot: pd.Series, expected_s: float, timemap: TimeMap) -> Window:
    """The clock gives the stoppage. The score, and then the wallclock, tell its throws apart."""
    stops = [p for p in timemap.pieces if not p.rate and p.period == shot.board_period]
    offs_s = [abs(stop.clock_s - shot.clock_s - 0.5 * (shot.clock_s % 1 == 0)) for stop in stops]
    stops = [
        stop
        for stop, off_s in zip(stops, offs_s, strict=True)
        if off_s < min(min(offs_s) + 0.5, 2.1)
    ]
    if not stops:
        return Window(np.empty(0, int), np.empty(0))
    steps = np.unique(np.concatenate([_steps(p.start_s, p.end_s, timemap) for p in stops]))
    earliest_s, latest_s, usual_s = _by_score(shot, stops[0].start_s, stops[-1].end_s, timemap)
    steps = steps[(steps * STEP_S >= earliest_s) & (steps * STEP_S <= latest_s)]
    probabilities = np.ones(len(steps))
    if len(steps) and not np.isnan(expected_s):  # one wallclock in ten is far off
        probabilities = 0.1 + np.exp(
            -(((steps * STEP_S - expected_s) / WALLCLOCK_SPREAD_S) ** 2) / 2
        )
        probabilities /= probabilities.mean()
    return Window(steps, probabilities / max(len(steps), usual_s / timemap.speed / STEP_S))


def _by_score(
    shot: pd.Series, start_s: float, end_s: float, timemap: TimeMap
) -> tuple[float, float, float]:
    """The earliest and latest release that the score allows, and how long such a wait is."""
    soonest_s, slowest_s = (lag_s / timemap.speed for lag_s in SCORE_LAG_S)
    totals = timemap.scores.loc[start_s - 1 : end_s + slowest_s].sum(axis=1)
    before = shot.home_score + shot.away_score - shot.made
    if totals.empty or np.isnan(before):
        return start_s, end_s, USUAL_WAIT_S
    waiting_s = totals.index[totals == before]
    if waiting_s.empty:
        return np.inf, -np.inf, USUAL_WAIT_S
    first_s = max(totals.index[totals.index < waiting_s[0]], default=start_s)
    changed_s = min(totals.index[totals.index > waiting_s[-1]], default=np.inf)
    if not shot.made:
        return first_s, changed_s - soonest_s, USUAL_WAIT_S
    earliest_s = max(first_s, min(waiting_s[-1], end_s) - slowest_s)
    return earliest_s, changed_s - soonest_s, USUAL_WAIT_S if changed_s == np.inf else 4.0
