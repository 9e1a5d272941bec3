import itertools
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whodunk.basketball.scoreboard.reading import Reading
from whodunk.basketball.scoreboard.timemap import fit_map

plays = st.lists(st.tuples(st.floats(4, 25), st.floats(4, 20)), min_size=1, max_size=4)


def clock_of(plays, speed=1.0):
    """The true clock of runs and stops of these lengths, and how long they take."""
    times = np.r_[0, np.cumsum(plays)] / speed
    clocks = 700.3 - np.r_[0, np.cumsum([(run_s, 0) for run_s, _ in plays])]
    return lambda time_s: float(np.interp(time_s, times, clocks)), times[-1]


def table(times, clocks, period=2):
    rows = [Reading(t, period, clock // 1, 1.0) for t, clock in zip(times, clocks, strict=True)]
    return pd.DataFrame(rows, dtype=float)


def errors(timemap, truth, times):
    return np.array([abs(timemap.piece_at(t).clock_at(t) - truth(t)) for t in times])


@given(plays, st.sampled_from([1.0, 2.0]))
def test_the_map_is_finer_than_the_display(plays, speed):
    truth, length_s = clock_of(plays, speed)
    times = np.arange(0, length_s, 0.2 / speed)
    timemap = fit_map(table(times, map(truth, times)))
    assert timemap.speed == speed
    assert errors(timemap, truth, times).max() < 1
    middles = (np.cumsum(plays)[::2] - np.array(plays)[:, 0] / 2) / speed
    assert errors(timemap, truth, middles).max() < 0.2


@given(plays, st.sets(st.integers(1, 30), max_size=5), st.sampled_from([-60, 7, 60, 300]))
def test_misreads_do_not_move_the_map(plays, places, error_s):
    truth, length_s = clock_of(plays)
    times = np.arange(0, length_s, 0.2)
    clocks = np.array([truth(t) for t in times])
    for place in places:
        clocks[15 * place : min(15 * place + 3, len(clocks) - 10)] += error_s
    assert errors(fit_map(table(times, clocks)), truth, times).max() < 1.2


@given(st.lists(st.tuples(st.floats(0.01, 30), st.floats(0, 720) | st.just(math.nan)), max_size=40))
def test_any_readings_give_pieces_in_order(steps):
    times = np.cumsum([step_s for step_s, _ in steps])
    readings = table(times, [clock for _, clock in steps]).reindex(columns=Reading._fields)
    timemap = fit_map(readings)
    edges = [edge for piece in timemap.pieces for edge in (piece.start_s, piece.end_s)]
    assert all(a <= b for a, b in itertools.pairwise(edges))
    assert timemap.each_second().time_s.is_monotonic_increasing


def test_a_cut_and_a_replay_are_pieces_of_their_own():
    times = np.arange(0, 30, 0.2)
    clocks = np.select([times < 10, times < 20], [600 - times, 610 - times], 300 - times) + 0.5
    starts = [(p.start_s, p.clock_s, p.rate) for p in fit_map(table(times, clocks)).pieces]
    np.testing.assert_allclose(starts, [(0, 600.5, 1), (10, 600.5, 1), (20, 280.5, 1)], atol=0.15)


def test_an_unusual_speed_is_measured():
    times = np.arange(0, 120, 0.2)
    assert fit_map(table(times, 700 - 1.1 * times)).speed == pytest.approx(1.1, abs=0.02)


def test_seconds_without_a_scoreboard_have_no_row():
    times = np.arange(0, 21, 2.0)
    seconds = fit_map(
        table(times, np.where(abs(times - 10) < 3, np.nan, 500.5 - times))
    ).each_second()
    assert seconds.time_s.tolist() == [*range(7), *range(14, 21)]
    assert (seconds.clock_s == 500 - seconds.time_s).all()


def test_a_glimpse_of_one_value_says_nothing_of_the_speed():
    assert fit_map(table([0, 0.3, 0.6, 7, 9], [103, 103, 103, 97, 97])).speed == 1
