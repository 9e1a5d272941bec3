"""The map from video time to game time: straight pieces, fitted to readings that may be wrong."""

import bisect
import itertools
import math
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import mode

import numpy as np
import pandas as pd

from whodunk.basketball.scoreboard.reading import FASTEST, Reading, could_follow

SPEEDS = (1.0, 2.0, 1.5, 1.25, 3.0, FASTEST, 0.5)  # of playback, the likeliest first
SIDES = "left_score", "right_score"
JITTER_S = 0.12  # graphics tick a few frames early or late
JUMP_COST = 1.6  # in displayed values: a detour, there and back, must outlast three to be believed


@dataclass(frozen=True)
class Piece:
    """A stretch of video in which the clock stands (`rate` 0) or runs evenly.

    Game time is continuous, and the scoreboard shows it rounded down.
    """

    start_s: float
    end_s: float
    period: float  # NaN where the scoreboard has none
    clock_s: float  # at the start
    rate: float
    slack_s: float = 0.0  # how far the readings leave the clock open

    def clock_at(self, time_s: float) -> float:
        return self.clock_s - self.rate * (time_s - self.start_s)

    def time_of(self, clock_s: float) -> float:
        return self.start_s + (self.clock_s - clock_s) / self.rate


@dataclass(frozen=True)
class TimeMap:
    pieces: list[Piece]
    speed: float
    readings: pd.DataFrame  # without the misread ones

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Both scores by video time, or none."""
        return self.sides.reindex(columns=SIDES).dropna()

    @cached_property
    def sides(self) -> pd.DataFrame:
        """The one or two scores that were read. None, if they often fall, as other numbers do."""
        scores = self.readings.set_index("time_s")[[*SIDES]].dropna(axis=1, how="all").dropna()
        changes = scores.diff()[lambda changes: changes.fillna(0).any(axis=1)]
        falls = (changes < 0).any(axis=1)
        return scores.iloc[:0] if falls.sum() > max(2, 0.6 * len(falls)) else scores

    @cached_property
    def shown(self) -> list[tuple[float, float]]:
        """The stretches of video with a scoreboard in view."""
        visible = self.readings.clock_s.notna()
        stretches = self.readings.time_s[visible].groupby((~visible).cumsum())
        return [(times.iloc[0], times.iloc[-1]) for _, times in stretches]

    def piece_at(self, time_s: float) -> Piece:
        """The piece that holds a time, or else the nearest."""
        after = bisect.bisect(self.pieces, time_s, key=lambda piece: piece.start_s)
        near = self.pieces[max(after - 1, 0) : after + 1]
        return min(near, key=lambda piece: max(piece.start_s - time_s, time_s - piece.end_s))

    def each_second(self) -> pd.DataFrame:
        """What the scoreboard shows at each whole second: as read there, or else by the map."""
        read = self.readings.dropna(subset="clock_s")
        rows = []
        for start_s, end_s in self.shown if self.pieces else ():
            for time_s in range(math.ceil(start_s - 0.3), math.floor(end_s + 0.3) + 1):
                near = read.iloc[int(np.abs(read.time_s.to_numpy() - time_s).argmin())]
                piece = self.piece_at(time_s)
                exact_s = max(piece.clock_at(time_s), 0)
                step_s = near.step_s if exact_s < 60 else 1.0
                shown_s = round(math.floor(exact_s / step_s + 1e-6) * step_s, 1)
                was_read = abs(near.time_s - time_s) < 0.05
                rows.append(
                    (time_s, piece.period, near.clock_s if was_read else shown_s, *near[-2:])
                )
        columns = ["time_s", "period", "clock_s", "left_score", "right_score"]
        table = pd.DataFrame(rows, columns=columns, dtype=float).drop_duplicates("time_s")
        return table.astype(dict.fromkeys(["period", "left_score", "right_score"], "Int64"))


def fit_map(readings: pd.DataFrame) -> TimeMap:
    """`readings` has the fields of `Reading`, in order of time."""
    rows = map(Reading._make, readings.dropna(subset="clock_s").to_numpy().tolist())
    spells = _believable([list(spell) for _, spell in itertools.groupby(rows, lambda r: r.clock_s)])
    fits = {speed: _pieces(spells, speed) for speed in (*SPEEDS, *_measured_speed(spells))}
    # Only a clock that ticks can show a speed.
    ticking = [
        s for s in fits if s == 1 or any(p.rate * (p.end_s - p.start_s) > 1.2 for p in fits[s])
    ]
    speed = min(ticking, key=lambda speed: _oddness(fits[speed]))
    kept = readings.clock_s.isna() | readings.time_s.isin([r.time_s for s in spells for r in s])
    return TimeMap(_joined(_with_periods(fits[speed])), speed, readings[kept])


Spell = list[Reading]  # successive readings of one value


def _believable(spells: list[Spell]) -> list[Spell]:
    """The best chain of values, where a jump costs more than to call a few values misread."""
    worth, links = np.zeros(len(spells)), np.full(len(spells), -1)
    for i, spell in enumerate(spells):
        for j in range(i - 1, max(i - 12, -1), -1):
            gain = worth[j] - JUMP_COST * (not could_follow(spells[j][-1], spell[0]))
            if gain > worth[i]:
                worth[i], links[i] = gain, j
        worth[i] += 1 + min(spell[-1].time_s - spell[0].time_s, 9) / 3
    chain, i = [], int(worth.argmax()) if spells else -1
    while i >= 0:
        chain += spells[i][::-1]
        i = links[i]
    return [list(spell) for _, spell in itertools.groupby(chain[::-1], lambda r: r.clock_s)]


def _measured_speed(spells: list[Spell]) -> list[float]:
    """For footage at an unusual speed, such as 25 frames shown for 24."""
    firsts = [spell[0] for spell in spells]
    rates = [
        (a.clock_s - b.clock_s) / (b.time_s - a.time_s)
        for a, b in zip(firsts, firsts[8:], strict=False)
        if could_follow(a, b)
    ]
    return [round(float(np.quantile(rates, 0.6)), 2) or 1.0] if rates else []


def _oddness(pieces: list[Piece]) -> float:
    """The true speed needs the fewest pieces, and a clock that may stall but never skips."""
    skips = sum(b.clock_s < a.clock_at(b.start_s) for a, b in itertools.pairwise(pieces))
    return sum(1 if piece.rate else 0.5 for piece in pieces) + skips / 4


def _pieces(spells: list[Spell], speed: float) -> list[Piece]:
    def stands(spell: Spell) -> bool:
        return spell[-1].time_s - spell[0].time_s > spell[0].step_s / speed + 2 * JITTER_S

    pieces = []
    for standing, group in itertools.groupby(spells, stands):
        if standing:
            pieces += [
                Piece(s[0].time_s, s[-1].time_s, _period(s), s[0].clock_s + s[0].step_s / 2, 0.0)
                for s in group
            ]
        else:
            pieces += _runs([reading for spell in group for reading in spell], speed)
    return pieces


def _runs(readings: list[Reading], speed: float) -> list[Piece]:
    """Each reading bounds the clock's offset. A run lasts while one offset suits them all."""
    runs: list[tuple[list[Reading], float, float]] = []
    for reading in readings:
        low = reading.clock_s + speed * reading.time_s
        high = low + reading.step_s
        members: list[Reading] = []
        if runs and max(low, runs[-1][1]) < min(high, runs[-1][2]) + JITTER_S * speed:
            members, least, most = runs.pop()
            low, high = max(low, least), min(high, most)
        members.append(reading)
        runs.append((members, low, high))
    return [
        Piece(
            start_s=run[0].time_s,
            end_s=run[-1].time_s,
            period=_period(run),
            clock_s=(low + high) / 2 - speed * run[0].time_s,
            rate=speed,
            slack_s=max(high - low, 0) / speed,
        )
        for run, low, high in runs
    ]


def _period(readings: list[Reading]) -> float:
    return mode([r.period for r in readings if not math.isnan(r.period)] or [math.nan])


def _with_periods(pieces: list[Piece]) -> list[Piece]:
    """Where the period could not be read, it is that of the pieces that the clock goes on from."""
    breaks = [abs(a.clock_at(a.end_s) - b.clock_s) > 10 for a, b in itertools.pairwise(pieces)]
    periods = pd.Series([piece.period for piece in pieces], dtype=float)
    stretches = np.cumsum([0, *breaks])[: len(pieces)]
    periods = periods.groupby(stretches).ffill().groupby(stretches).bfill()
    return [replace(piece, period=period) for piece, period in zip(pieces, periods, strict=True)]


def _joined(pieces: list[Piece]) -> list[Piece]:
    """Let each run reach the stops on either side, across frames that were not read."""
    pieces = list(pieces)
    for i in range(1, len(pieces)):
        a, b = pieces[i - 1 : i + 1]
        if a.rate and not b.rate and a.clock_at(a.end_s) >= b.clock_s - 1:
            meet_s = max(a.time_of(b.clock_s), a.end_s)
            if meet_s < b.start_s + 1:
                meet_s = min(meet_s, b.start_s)
                pieces[i - 1 : i + 1] = replace(a, end_s=meet_s), replace(b, start_s=meet_s)
        elif b.rate and not a.rate and b.clock_s <= a.clock_s + 1:
            meet_s = min(b.time_of(a.clock_s), b.start_s)
            if meet_s > a.end_s - 1:
                meet_s = max(meet_s, a.end_s)
                later = replace(b, start_s=meet_s, clock_s=b.clock_at(meet_s))
                pieces[i - 1 : i + 1] = replace(a, end_s=meet_s), later
    return pieces
