"""A video that holds some decoded frames, so that a second look at them needs no decoding."""

import math
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from whodunk.io.video.read import SLACK_S, Frame, Video

MAX_FRAMES, MAX_PIXELS = 200, 3e8  # that are held; the pixels take 450 MB


class RecentVideo(Video):
    """Fill `held` with `hold`, or with the frames that another reader of the file has sampled.

    `at` takes a held frame if one is within `tolerance_s`, and decodes only otherwise.
    """

    def __init__(self, path: str | Path, tolerance_s: float = 0) -> None:
        super().__init__(path)
        self._room = min(MAX_FRAMES, int(MAX_PIXELS / (self.width * self.height)))
        self.tolerance_s, self.held = tolerance_s, deque[Frame](maxlen=self._room)
        self._whole_s = math.inf, -math.inf  # between these times, every frame is held

    def hold(self, start_s: float, end_s: float) -> None:
        """Decode a stretch once, if there is room for it."""
        self.held.clear()
        self._whole_s = math.inf, -math.inf
        if (end_s - start_s) * self.fps < self._room:
            self.held.extend(super().frames(max(start_s, 0), end_s))
        if self.held:
            self._whole_s = self.held[0].time_s, self.held[-1].time_s

    def frames(self, start_s: float = 0, end_s: float = math.inf) -> Iterator[Frame]:
        if self._whole_s[0] <= start_s and end_s <= self._whole_s[1]:
            return (f for f in self.held if start_s - SLACK_S <= f.time_s < end_s - SLACK_S)
        return super().frames(start_s, end_s)

    def at(self, time_s: float) -> Frame:
        nearest = min(self.held, key=lambda frame: abs(frame.time_s - time_s), default=None)
        is_inside = self._whole_s[0] <= time_s <= self._whole_s[1]
        if nearest and (is_inside or abs(nearest.time_s - time_s) <= self.tolerance_s):
            return nearest
        return super().at(time_s)
