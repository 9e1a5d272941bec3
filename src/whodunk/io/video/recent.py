"""A second reader of a video, which is handed the frames that the first has just decoded."""

from collections import deque
from pathlib import Path

from whodunk.io.video.read import Frame, Video

MAX_FRAMES, MAX_PIXELS = 200, 4e8  # that are held; the pixels take 600 MB


class RecentVideo(Video):
    """`at` takes a held frame if one is within `tolerance_s`, and decodes only otherwise."""

    def __init__(self, path: str | Path, tolerance_s: float) -> None:
        super().__init__(path)
        count = min(MAX_FRAMES, int(MAX_PIXELS / (self.width * self.height)))
        self.tolerance_s, self.held = tolerance_s, deque[Frame](maxlen=count)

    def at(self, time_s: float) -> Frame:
        near = [frame for frame in self.held if abs(frame.time_s - time_s) <= self.tolerance_s]
        return min(near, key=lambda f: abs(f.time_s - time_s)) if near else super().at(time_s)
