"""Finding the scoreboard, and finding it again when the graphic changes."""

import itertools
import math

import numpy as np

from whodunk.basketball.scoreboard.board import Board
from whodunk.basketball.scoreboard.layout import Box, find_clocks, find_layout
from whodunk.basketball.scoreboard.notation import SHOT_CLOCK_S, parse_score
from whodunk.basketball.scoreboard.ocr import Word, find_words, read_line
from whodunk.basketball.scoreboard.reading import Reading, could_follow
from whodunk.errors import UserError
from whodunk.io.video.read import Video

WATCH_S = 2.4  # long enough for two ticks
# Between searches of the whole frame: before the game, in its breaks, and while all is well.
FIRST_WAIT_S, BREAK_WAIT_S, SETTLED_WAIT_S = 20.0, 45.0, 300.0
MAX_BOARDS = 3  # each costs a reading in every frame without a scoreboard


class Scoreboards:
    """The graphics that have carried a game clock so far in a video."""

    def __init__(self, video: Video, region: Box | None) -> None:
        self._video, self._fixed = video, region is not None
        self._region = region or (0, 0, video.width, video.height)
        if self._region[2] > video.width or self._region[3] > video.height:
            raise UserError(
                f"The scoreboard region {list(self._region)} reaches outside {video.path}, "
                f"which is {video.width}x{video.height}. Give it in those pixels, or leave it out."
            )
        self.boards: list[Board] = []
        self.searched_s = -math.inf

    def read(self, time_s: float, image: np.ndarray) -> tuple[Reading, Board | None]:
        for board in self.boards:
            if not (reading := board.read(time_s, image)).blind:
                return reading, board
        return Reading(time_s), None

    def is_due(self, reading: Reading, board: Board | None) -> bool:
        """Whether it is time to search the whole frame again."""
        if board is None:
            begun = any(known.ran for known in self.boards)
            wait_s = min(BREAK_WAIT_S if begun else FIRST_WAIT_S, self._video.duration_s / 6)
        elif board.ran and not np.isnan(reading).any():
            wait_s = SETTLED_WAIT_S
        else:
            wait_s = min(3 * 2**board.looks, SETTLED_WAIT_S)
        return reading.time_s - self.searched_s >= wait_s

    def search(self, time_s: float, image: np.ndarray) -> bool:
        """Adopt what behaves like a game clock in this frame. True if any of it is new."""
        self.searched_s = time_s
        words = find_words(image, self._region)
        found = {}
        for clock in find_clocks(words):
            board, near = self._board_at(clock, words, image)
            # An arena's clock has neither a period nor scores beside it.
            if board.layout.period or board.layout.scores or self._fixed:
                found[board] = near
        seen = self._watch(time_s, list(found))
        for board in seen:
            if board.shot_clocks:  # the watch may have exposed one
                board.move_to(find_layout(board.layout.seen, found[board], board.shot_clocks))
        for board, rival in itertools.permutations(seen, 2):
            board.rivals.add(rival)
        new = [board for board in seen if board not in self.boards]
        self.boards = sorted([*self.boards, *new], key=lambda board: -board.priority)
        return bool(new)

    def drop_tickers(self) -> None:
        """Keep the boards that never lost to another, and of those the ones that ran."""
        best = self._unbeaten()
        self.boards = [board for board in best if board.ran] or best

    def keep_few(self, image: np.ndarray) -> None:
        """Drop tickers. Where graphics pile up, as in joined clips, keep those in view."""
        self.boards = self._unbeaten()
        if len(self.boards) > MAX_BOARDS:
            shown = [board for board in self.boards if not board.read(0, image).blind]
            self.boards = shown[:MAX_BOARDS]
        for board in self.boards:
            board.rivals.clear()

    def _unbeaten(self) -> list[Board]:
        return [b for b in self.boards if all(b.priority >= rival.priority for rival in b.rivals)]

    def _board_at(
        self, clock: Word, words: list[Word], image: np.ndarray
    ) -> tuple[Board, list[Word]]:
        """The board of a clock, known or new, and all the words that it was laid out from."""
        board = next((b for b in self.boards if not b.layout.seen.gap(clock)), None)
        if board:
            board.looks += 1
            words = [*words, *board.scores_in(image)]  # in case this search missed one
        board = board or Board(find_layout(clock, []))
        layout = find_layout(clock, words, board.shot_clocks)
        lowest = min((parse_score(score.seen.text) or 0 for score in layout.scores), default=0)
        if not layout.period or lowest <= SHOT_CLOCK_S:
            closer = self._look_closer(clock, image)
            clock = next((each for each in find_clocks(closer) if not each.gap(clock)), clock)
            words = [*words, *closer]
            layout = find_layout(clock, words, board.shot_clocks)
        if layout.scores and not layout.period:
            words = [*words, *_word_before(clock, image)]
            layout = find_layout(clock, words, board.shot_clocks)
        board.move_to(layout)
        return board, words

    def _look_closer(self, clock: Word, image: np.ndarray) -> list[Word]:
        """This finds small periods and lone digits that the whole frame hides."""
        x1, y1, x2, y2 = self._region
        across, down = 18 * clock.height, 3 * clock.height
        near = np.clip(
            [clock.x - across, clock.y - down, clock.x + across, clock.y + down],
            (x1, y1, x1, y1),
            (x2, y2, x2, y2),
        )
        return find_words(image, tuple(near.astype(int)), faint=True)

    def _watch(self, time_s: float, boards: list[Board]) -> list[Board]:
        """The boards whose clocks stay in their place, and stand or count down."""
        unproven = [board for board in boards if not board.ran]
        readings: dict[Board, list[Reading]] = {board: [] for board in unproven}
        start_s = max(min(time_s, self._video.duration_s - WATCH_S), 0)
        for moment_s in np.linspace(start_s, start_s + WATCH_S, 7) if unproven else ():
            frame = self._video.at(moment_s)
            image = frame.rgb()
            for board in unproven:
                readings[board].append(board.read(frame.time_s, image))
        unsteady = []
        for board, series in readings.items():
            steps = [(a, b) for a, b in itertools.pairwise(series) if could_follow(a, b)]
            board.ran = sum(b.clock_s < a.clock_s for a, b in steps) >= 2
            if len(steps) < 3:
                unsteady.append(board)
        return [board for board in boards if board not in unsteady]


def _word_before(clock: Word, image: np.ndarray) -> list[Word]:
    """The period's usual place is read directly, as the search can miss a small one."""
    x1, x2 = (max(round(clock.x1 - part * clock.height), 0) for part in (1.8, 0.25))
    y1, y2 = max(round(clock.y1), 0), round(clock.y2)
    text = read_line(image[y1:y2, x1:x2]).strip() if x1 < x2 else ""
    return [Word(text, x1, y1, x2, y2)] if text else []
