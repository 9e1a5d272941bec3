"""Finding the scoreboard, and finding it again when the graphic changes."""

import itertools
import math
from dataclasses import replace

import numpy as np

from whodunk.basketball.scoreboard.board import Board
from whodunk.basketball.scoreboard.layout import Box, Layout, find_layouts
from whodunk.basketball.scoreboard.ocr import find_words
from whodunk.basketball.scoreboard.reading import Reading, could_follow
from whodunk.errors import UserError
from whodunk.io.video.read import Video

WATCH_S = 2.4  # long enough for two ticks
# Between searches of the whole frame: before the game, in its breaks, and while all is well.
FIRST_WAIT_S, BREAK_WAIT_S, SETTLED_WAIT_S = 20.0, 45.0, 300.0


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
        layouts = [
            self._sharpen(one, image) for one in find_layouts(find_words(image, self._region))
        ]
        # An arena's clock has neither a period nor scores beside it.
        layouts = [layout for layout in layouts if layout.period or layout.scores or self._fixed]
        seen = self._watch(time_s, [self._board_at(layout) for layout in layouts])
        for board, rival in itertools.permutations(seen, 2):
            board.rivals.add(rival)
        new = [board for board in seen if board not in self.boards]
        self.boards = sorted([*self.boards, *new], key=lambda board: -board.priority)
        return bool(new)

    def drop_tickers(self) -> None:
        """Keep the boards that never lost to another, and of those the ones that ran."""
        best = [b for b in self.boards if all(b.priority >= rival.priority for rival in b.rivals)]
        self.boards = [board for board in best if board.ran] or best

    def _sharpen(self, layout: Layout, image: np.ndarray) -> Layout:
        """A closer look finds small periods and lone digits that the whole frame hides."""
        if layout.period and layout.scores:
            return layout
        clock, (x1, y1, x2, y2) = layout.seen, self._region
        across, down = 18 * clock.height, 3 * clock.height
        near = np.clip(
            [clock.x - across, clock.y - down, clock.x + across, clock.y + down],
            (x1, y1, x1, y1),
            (x2, y2, x2, y2),
        )
        closer = find_layouts(find_words(image, tuple(near.astype(int))))
        return next(
            (_completed(layout, each) for each in closer if not clock.gap(each.seen)), layout
        )

    def _board_at(self, layout: Layout) -> Board:
        known = next((b for b in self.boards if not b.layout.seen.gap(layout.seen)), None)
        if known is None:
            return Board(layout)
        known.layout = _completed(layout, known.layout)
        known.looks += 1
        return known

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


def _completed(layout: Layout, other: Layout) -> Layout:
    return replace(
        layout, period=layout.period or other.period, scores=layout.scores or other.scores
    )
