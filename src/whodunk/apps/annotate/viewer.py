"""Single frames of the videos, for stepping and scrubbing."""

from functools import lru_cache

from whodunk.io.video.read import SLACK_S, Frame, Video

LOOK_BACK_S = 0.25  # a step back decodes from a key frame, so it keeps this much for the next


class Viewer:
    def __init__(self) -> None:
        self.open = lru_cache(1)(Video)  # kept open, so that a step forward needs no seek
        self._kept: tuple[str, float, list[Frame]] = "", 0, []  # the frames just before a time

    def frame(self, path: str, time_s: float, step: int = 0) -> Frame:
        """The frame nearest to a time, or the one after or before it. Never past either end."""
        video = self.open(path)
        time_s = min(max(time_s, 0), video.duration_s)
        if step < 0:
            return self._before(path, time_s - SLACK_S) or video.at(0)
        following = next(video.frames(time_s + 3 * SLACK_S), None) if step else None
        return following or video.at(time_s)

    def _before(self, path: str, end_s: float) -> Frame | None:
        kept_path, kept_end_s, frames = self._kept
        is_kept = kept_path == path and end_s <= kept_end_s
        frames = [frame for frame in frames if is_kept and frame.time_s < end_s - SLACK_S]
        start_s, span_s = end_s, LOOK_BACK_S
        while not frames and start_s > 0:  # a variable frame rate can leave long gaps
            start_s, span_s = max(end_s - span_s, 0), 2 * span_s
            frames = list(self.open(path).frames(start_s, end_s))
        self._kept = path, end_s, frames
        return frames[-1] if frames else None
