"""Whether the game was live at a moment, and what a shot scored, by the scoreboard alone.

A missing graphic or a standing clock proves little: graphics get hidden or stuck, and files are
joined. So a shot is refused only where the same game shows on both sides of it, and its clock
leaves no time for the shot.
"""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Self

from whodunk.basketball.scoreboard.layout import Box
from whodunk.basketball.scoreboard.reading import Reading, could_follow
from whodunk.basketball.scoreboard.search import Scoreboards
from whodunk.io.video.read import Video

STEP_S = 1.2  # between readings: a running clock must tick, and the decoder need not seek
STILL_STEPS = -3, -2, 1, 2  # a shot can follow the whistle, and the clock can start late
REACH_S = 2048.0  # to either side of a shot, which is more than half-time
MAX_UNSEEN_S = 10.0  # of game time round a break, as broadcasts come back late
MARGIN_S = 2.0  # from a shot to the nearest moment when the clock can have run
FREE_THROW_MARGIN_S = 45.0  # a foul at the buzzer is shot after it
MAX_BREAK_POINTS = 6  # of a team: a basket that is shown late, and free throws
COUNTDOWN_S = 240.0  # no game runs this long without a stop or a score
PERIOD_LENGTHS_S = 300, 480, 600, 720, 1200
SCORE_LAG_S = 9.0  # at most, from a release to the new score
MAX_SEARCH_WAIT_S = 120.0  # between searches that find nothing
MAX_CHANGES, COMPILATION_WAIT_S = 3, 30.0  # a new graphic at each shot is not worth a search each
SCOUTS_S = 1800, 1200, 600, 240  # after the first shot, to find a game that has not begun


class Verdict(NamedTuple):
    live: bool | None  # None where the scoreboard cannot tell
    reason: str


class LiveCheck:
    """Ask about the shots of one video, in order of time. It opens the video for itself."""

    def __init__(self, path: str | Path, region: Box | None = None) -> None:
        self._video = Video(path)
        self._boards = Scoreboards(self._video, region)
        self._search_at_s, self._search_wait_s = 0.0, 0.0
        self._scouted, self._changes, self._rests_until_s = False, 0, -math.inf
        self._last_live = Reading(0)
        self._gaps: dict[float | None, tuple[Reading, Reading]] = {}  # the last one, to reuse

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._video.__exit__()

    def judge(self, time_s: float, field_goal: bool) -> Verdict:
        """`field_goal` says that the shot is surely no free throw, for which the clock stands."""
        if time_s < self._rests_until_s:
            return Verdict(None, "the video joins clips of many games")
        earlier, now = self._read(time_s - STEP_S), self._read(time_s)
        was_known = _shows_game(now)
        if self._search(now):
            earlier, now = self._read(time_s - STEP_S), self._read(time_s)
        self._changes = 0 if was_known else self._changes + _shows_game(now)
        if self._changes >= MAX_CHANGES:
            self._rests_until_s = time_s + COMPILATION_WAIT_S * min(self._changes - 2, 4)
        running = _runs(earlier, now)
        if running and self._is_countdown(now):
            return Verdict(False, "the clock counts down to the start of play")
        if not _shows_game(now):
            if reason := self._break_at(time_s, None, field_goal):
                return Verdict(False, f"the game's scoreboard is away {reason}")
            if now.blind:
                return Verdict(None, "no scoreboard is in view")
        if running:
            self._last_live, self._gaps = now, {}
            return Verdict(True, "the clock runs")
        return self._judge_stopped(earlier, now, field_goal)

    def points(self, time_s: float, next_shot_s: float = math.inf) -> int | None:
        """What the score rose by after a shot that was just judged: 0 to 3, or None if unclear."""
        if time_s < self._rests_until_s:
            return None
        before = last = self._read(time_s)
        for step in range(1, round(2 * SCORE_LAG_S / STEP_S) + 1):
            moment_s = time_s + step * STEP_S / 2
            if not _has_scores(before) or moment_s > min(next_shot_s + 1, self._video.duration_s):
                return None
            now = self._read(moment_s)
            if now.blind:
                continue  # perhaps an animation for the basket
            if not could_follow(before, now):
                return None
            rises = _rises(before, now)
            # Twice, as some graphics count up point by point.
            if rises == _rises(before, last) and sorted(rises) in ([0, 1], [0, 2], [0, 3]):
                return int(sum(rises))
            last = now
        return 0 if _rises(before, now) == (0, 0) else None

    def _judge_stopped(self, earlier: Reading, now: Reading, field_goal: bool) -> Verdict:
        if not field_goal and 0 < now.clock_s not in PERIOD_LENGTHS_S:
            return Verdict(None, "the clock stands, as it does for a free throw")
        around = [earlier, *(self._read(now.time_s + step * STEP_S) for step in STILL_STEPS)]
        if any(_runs(other, now) or _runs(now, other) for other in around):
            return Verdict(True, "the clock runs")
        if all(other.blind or other.clock_s == now.clock_s for other in around):
            reason = self._break_at(now.time_s, now.clock_s, field_goal)
            if reason and self.points(now.time_s) != 1:  # else it was a free throw after all
                return Verdict(False, f"the clock stands {reason}")
        return Verdict(None, "the clock stands, but may be stuck")

    def _is_countdown(self, now: Reading) -> bool:
        if now.period == self._last_live.period and now.clock_s < self._last_live.clock_s:
            return False
        for offset_s in (COUNTDOWN_S, -COUNTDOWN_S) if _has_scores(now) else ():
            other = self._read(now.time_s + offset_s)
            if abs(now.clock_s - other.clock_s - offset_s) <= 2 and _rises(now, other) == (0, 0):
                return True
        return False

    def _break_at(self, time_s: float, stands_at: float | None, field_goal: bool) -> str:
        """The kind of break that holds a moment, or "" if the game may have gone on."""
        if not any(board.layout.period and board.layout.scores for board in self._boards.boards):
            return ""  # nothing could show that it is the same game, so spare the looking
        before, after = self._edges(time_s, stands_at)
        since_s, until_s = time_s - before.time_s, after.time_s - time_s
        margin_s = MARGIN_S if field_goal else FREE_THROW_MARGIN_S
        if after.period == 1 and after.left_score == after.right_score == 0:
            played_s = _played_s(after)
            # The game must go on from there, or it is one of many joined clips.
            if played_s <= MAX_UNSEEN_S and until_s > played_s + margin_s:
                later = self._read(after.time_s + 30)
                if later.period == 1 and _runs(after, later) and _is_same_game(after, later):
                    return "before the tip-off"
        if after.period == before.period + 1:
            played_s, kind = before.clock_s + _played_s(after), "between two periods"
        elif after.period == before.period and field_goal:
            played_s, kind = before.clock_s - after.clock_s, "in a stoppage"
        else:
            return ""
        # Two readings of a clock that stands lie some ticks from it. More means that it was stuck.
        margin_s += played_s if stands_at is None else max(played_s - 2 * (STEP_S + 1), 0)
        no_time = 0 <= played_s <= MAX_UNSEEN_S and min(since_s, until_s) > margin_s
        return kind if no_time and _is_same_game(before, after) else ""

    def _edges(self, time_s: float, stands_at: float | None) -> tuple[Reading, Reading]:
        """The nearest readings of a game on both sides, other than of a clock that stands."""

        def is_edge(reading: Reading) -> bool:
            return _shows_game(reading) and reading.clock_s != stands_at

        before, after = self._gaps.get(stands_at, (Reading(0), Reading(0)))
        if not before.time_s < time_s < after.time_s:
            before, after = (self._nearest(time_s, side, is_edge) for side in (-1, 1))
            self._gaps = {stands_at: (before, after)}
        return before, after

    def _nearest(self, time_s: float, side: int, wanted: Callable[[Reading], bool]) -> Reading:
        """Ever longer strides, and then bisection. Blind if no reading is wanted."""
        limit_s = min(time_s if side < 0 else self._video.duration_s - time_s, REACH_S)
        near_s, far_s = 0.0, min(STEP_S, limit_s)
        while not wanted(found := self._read(time_s + side * far_s)):
            if far_s >= limit_s:
                return Reading(found.time_s)
            near_s, far_s = far_s, min(1.5 * far_s + STEP_S, limit_s)
        while far_s - near_s > 1.01 * STEP_S:
            middle_s = (near_s + far_s) / 2
            if wanted(reading := self._read(time_s + side * middle_s)):
                found, far_s = reading, middle_s
            else:
                near_s = middle_s
        return found

    def _read(self, time_s: float) -> Reading:
        if not self._boards.boards or not 0 <= time_s <= self._video.duration_s:
            return Reading(time_s)
        return self._boards.read(time_s, self._video.at(time_s).rgb())[0]

    def _search(self, now: Reading) -> bool:
        """Search the whole frame if that is due, ever more rarely while it finds nothing."""
        boards, time_s = self._boards, now.time_s
        if now.blind and time_s < self._search_at_s:
            return False
        image = self._video.at(time_s).rgb()
        if due := now.blind or boards.is_due(*boards.read(time_s, image)):
            boards.search(time_s, image)
            boards.keep_few(image)
        found = not boards.read(time_s, image)[0].blind
        self._search_at_s = 0 if found else time_s + self._search_wait_s
        self._search_wait_s = 0 if found else min(2 * self._search_wait_s + 2, MAX_SEARCH_WAIT_S)
        if not boards.boards and not self._scouted:
            self._scout(time_s)
        return due

    def _scout(self, time_s: float) -> None:
        self._scouted = True
        for moment_s in (time_s + ahead_s for ahead_s in SCOUTS_S):
            if moment_s < self._video.duration_s and not self._boards.boards:
                self._boards.search(moment_s, self._video.at(moment_s).rgb())
        self._boards.searched_s = time_s


def _shows_game(reading: Reading) -> bool:
    """A countdown or a caption may have a clock too, but has no period."""
    return not math.isnan(reading.period)


def _has_scores(reading: Reading) -> bool:
    return not math.isnan(reading.left_score + reading.right_score)


def _runs(a: Reading, b: Reading) -> bool:
    return a.time_s < b.time_s and b.clock_s < a.clock_s and could_follow(a, b)


def _rises(a: Reading, b: Reading) -> tuple[float, float]:
    return b.left_score - a.left_score, b.right_score - a.right_score


def _is_same_game(a: Reading, b: Reading) -> bool:
    return all(0 <= rise <= MAX_BREAK_POINTS for rise in _rises(a, b))


def _played_s(reading: Reading) -> float:
    """Since the start of its period, at the least."""
    return min(length for length in PERIOD_LENGTHS_S if length >= reading.clock_s) - reading.clock_s
