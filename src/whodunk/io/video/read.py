"""Frames as displayed, at their true times."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.format import Flags
from av.video.reformatter import VideoReformatter

from whodunk.errors import UserError
from whodunk.io.video.container import Timing, frame_rate, open_video, reading, unreadable
from whodunk.io.video.length import check_length
from whodunk.io.video.orientation import Orientation

SLACK_S = 1e-3  # Matroska, and people, round times to a millisecond
DECODE_AHEAD_S = 1.5  # beyond this, seeking to a key frame is likely quicker than decoding on


@dataclass(frozen=True)
class Frame:
    time_s: float
    _picture: av.VideoFrame
    _video: "Video"

    @property
    def height(self) -> int:
        return self._video.height

    @property
    def width(self) -> int:
        return self._video.width

    def rgb(self, height: int | None = None, multiple: int = 1) -> np.ndarray:
        """The picture upright, `height` lines high if given. An even width scales twice as fast."""
        height = height or self.height
        width = multiple * max(1, round(self.width * height / self.height / multiple))
        return self._video._display(self._picture, (width, height))


class Video:
    """An open video. Times count from its first frame. Use one iterator at a time."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self._container, self._stream = open_video(self.path)
        check_length(self.path, self._container.format.name)
        self.fps = frame_rate(self._stream)
        self.timing = Timing.of(self.path, self._container, self._stream)
        # AVI stores no presentation times: its frames are shown on the ticks of the decoder.
        self._decode_order = self._container.format.name == "avi"
        self._reformatter = VideoReformatter()
        self._sought = False
        first = next(self._decode(), None)
        if first is None:
            raise unreadable(self.path, "it has no frames")
        is_raw = Flags.no_timestamps in Flags(self._container.format.flags)
        if is_raw and first._picture.pts is None:
            raise UserError(
                f"{self.path} is a raw stream, whose frames have no times. Encode it at its true "
                "frame rate, as in `ffmpeg -r 30 -i RAW video.mp4`."
            )
        self.timing = replace(self.timing, origin_s=first.time_s)
        self._orientation = Orientation.of(first._picture)
        # Non-square pixels are counted, not stretched, as OpenCV, ffmpeg and CVAT count them.
        size = first._picture.width, first._picture.height
        self.width, self.height = self._orientation.stored_size(*size)
        shape = Fraction(self._stream.sample_aspect_ratio or 1)
        self.pixel_shape = 1 / shape if self._orientation.transposed else shape  # width over height
        self._current: Frame | None = None
        self._following: Frame | None = None
        self._decoded: Iterator[Frame] = iter(())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    @cached_property
    def duration_s(self) -> float:
        """Where the last frame ends. Headers count the sound too, or lie."""
        stated_s = 0 if self.timing.joins else (self._container.duration or 0) / av.time_base
        ticks = self._packet_ticks(stated_s - 10) if stated_s > 60 else []
        if (known := [tick for tick in ticks if tick is not None]) and not self._decode_order:
            last_s = self.timing.time_s(max(known))
        else:
            last_s = self.frame_times()[-1]
        return float(last_s + 1 / self.fps)

    def frame_times(self) -> np.ndarray:
        """The time of every frame, by its number. Reads the whole file."""
        ticks = self._packet_ticks(0)
        if None in ticks and self._container.format.name == "mpeg":  # it stamps only some frames
            with Video(self.path) as own:
                return np.array([frame.time_s for frame in own.frames()])
        times = np.sort([tick for tick in ticks if tick is not None]) * self.timing.tick_s
        times -= times[0] if self._decode_order else self.timing.origin_s
        return np.maximum(times[times > -SLACK_S], 0)

    def frames(self, start_s: float = 0, end_s: float = math.inf) -> Iterator[Frame]:
        """Every frame from `start_s` up to, and without, `end_s`."""
        self._go_to(start_s)
        while self._current and self._current.time_s < end_s - SLACK_S:
            if self._current.time_s >= start_s - SLACK_S:
                yield self._current
            self._advance()

    def at(self, time_s: float) -> Frame:
        """The frame nearest to a time. Quickest when times are asked for in order."""
        self._go_to(time_s)
        near = [frame for frame in (self._current, self._following) if frame]
        return min(near, key=lambda frame: abs(frame.time_s - time_s))

    def keyframes(self) -> Iterator[Frame]:
        """The frames that decode alone, some twenty times faster than all."""
        with Video(self.path) as own:
            own._rewind(0)
            frames = own._decode(keys_only=not self._decode_order)  # AVI needs all, for the times
            yield from (frame for frame in frames if frame._picture.key_frame)

    def _packet_ticks(self, from_s: float) -> list[int | None]:
        container, stream = open_video(self.path)
        with container, reading(self.path):
            if from_s:
                self.timing.seek(container, stream, from_s)
            packets = self.timing.packets(container, stream)
            shown = (p for p in packets if p.size and not p.is_discard)
            return [p.dts if self._decode_order else p.pts for p in shown]

    def _decode(self, keys_only: bool = False) -> Iterator[Frame]:
        time_s = None
        for picture in self._pictures(keys_only):
            tick = picture.dts if self._decode_order else picture.pts
            if self._sought and time_s is None and (tick is None or not picture.key_frame):
                continue  # its time is unknown, or it refers to pictures that were not decoded
            if tick is not None:
                time_s = self.timing.time_s(tick)
            else:
                time_s = 0.0 if time_s is None else time_s + float(1 / self.fps)
            yield Frame(time_s, picture, self)

    def _pictures(self, keys_only: bool) -> Iterable[av.VideoFrame]:
        with reading(self.path):
            for packet in self.timing.packets(self._container, self._stream):
                if keys_only and packet.size and not packet.is_keyframe:
                    continue
                try:
                    yield from packet.decode()
                except av.InvalidDataError:
                    continue  # recordings off the air have glitches; players go on too

    def _rewind(self, time_s: float) -> None:
        """Continue decoding from a key frame at about `time_s`."""
        self._sought = time_s > 0
        if time_s > 0:
            try:
                self.timing.seek(self._container, self._stream, time_s)
                return
            except av.FFmpegError:
                self._sought = False
        # Seeking to the start misses the first frames of MPEG-TS.
        self._container.close()
        self._container, self._stream = open_video(self.path)

    def _advance(self) -> None:
        self._current, self._following = self._following, next(self._decoded, None)

    def _go_to(self, time_s: float) -> None:
        """Make `_current` the last frame at or before a time, or else the first."""
        if not self._current or not -SLACK_S <= time_s - self._current.time_s < DECODE_AHEAD_S:
            margin_s = 0.0
            while True:  # a seek can land late, where a container has no index
                self._rewind(time_s - margin_s)
                self._decoded = self._decode()
                self._current = next(self._decoded, None)
                if margin_s >= time_s or (self._current and self._current.time_s <= time_s):
                    break
                margin_s = 2 * margin_s + 0.5
            self._following = next(self._decoded, None)
        while self._following and self._following.time_s <= time_s:
            self._advance()

    def _display(self, picture: av.VideoFrame, size: tuple[int, int]) -> np.ndarray:
        if picture.interlaced_frame:  # one field, as two moments in a picture comb every edge
            both = self._reformatter.reformat(picture, format="rgb24").to_ndarray()
            picture = av.VideoFrame.from_ndarray(both[::2].astype(np.uint8), format="rgb24")
        width, height = self._orientation.stored_size(*size)
        image = self._reformatter.reformat(picture, width, height, "rgb24").to_ndarray()
        return self._orientation.apply(image)
