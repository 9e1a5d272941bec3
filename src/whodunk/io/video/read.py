"""Frames as displayed, at their true times."""

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.container import InputContainer
from av.format import Flags
from av.video.reformatter import VideoReformatter

from whodunk.errors import UserError
from whodunk.io.video.length import check_length
from whodunk.io.video.orientation import Orientation
from whodunk.io.video.timeline import Timeline

MAX_PIXELS = 8192 * 4320
UHD_PIXELS = 4096 * 2160
MAX_THREADS = 4
MAX_FPS = 300  # a higher rate is the time base of a variable-rate file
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
        self._container, self._stream = _open(self.path)
        check_length(self.path, self._container.format.name)
        self.fps = _frame_rate(self._stream)
        self._tick_s = float(self._stream.time_base or 1 / self.fps)
        # AVI stores no presentation times: its frames are shown on the ticks of the decoder.
        self._decode_order = self._container.format.name == "avi"
        self._joins = None
        if self._container.format.name in ("mpegts", "mpeg"):
            stat = self.path.stat()
            self._joins = _find_joins(self.path.absolute(), stat.st_size, stat.st_mtime_ns)
        self._reformatter = VideoReformatter()
        self._origin_s, self._sought = 0.0, False
        first = next(self._decode(), None)
        if first is None:
            raise _broken(self.path, "it has no frames")
        is_raw = Flags.no_timestamps in Flags(self._container.format.flags)
        if is_raw and first._picture.pts is None:
            raise UserError(
                f"{self.path} is a raw stream, whose frames have no times. Encode it at its true "
                "frame rate, as in `ffmpeg -r 30 -i RAW video.mp4`."
            )
        self._origin_s = first.time_s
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
        stated_s = 0 if self._joins else (self._container.duration or 0) / av.time_base
        ticks = self._packet_ticks(stated_s - 10) if stated_s > 60 else []
        if (known := [tick for tick in ticks if tick is not None]) and not self._decode_order:
            last_s = max(known) * self._tick_s - self._origin_s
        else:
            last_s = self.frame_times()[-1]
        return float(last_s + 1 / self.fps)

    def frame_times(self) -> np.ndarray:
        """The time of every frame, by its number. Reads the whole file."""
        ticks = self._packet_ticks(0)
        if None in ticks and self._container.format.name == "mpeg":  # it stamps only some frames
            with Video(self.path) as own:
                return np.array([frame.time_s for frame in own.frames()])
        times = np.sort([tick for tick in ticks if tick is not None]) * self._tick_s
        times -= times[0] if self._decode_order else self._origin_s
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
        container, stream = _open(self.path)
        with container, _reading(self.path):
            if from_s:
                container.seek(int((from_s + self._origin_s) / self._tick_s), stream=stream)
            packets = (p for p in self._packets(container, stream) if p.size and not p.is_discard)
            return [p.dts if self._decode_order else p.pts for p in packets]

    def _packets(self, container: InputContainer, stream: av.VideoStream) -> Iterator[av.Packet]:
        packets = container.demux(stream)
        return self._joins.retime(packets) if self._joins else packets

    def _decode(self, keys_only: bool = False) -> Iterator[Frame]:
        time_s = None
        for picture in self._pictures(keys_only):
            tick = picture.dts if self._decode_order else picture.pts
            if self._sought and time_s is None and (tick is None or not picture.key_frame):
                continue  # its time is unknown, or it refers to pictures that were not decoded
            if tick is not None:
                time_s = tick * self._tick_s - self._origin_s
            else:
                time_s = 0.0 if time_s is None else time_s + float(1 / self.fps)
            yield Frame(time_s, picture, self)

    def _pictures(self, keys_only: bool) -> Iterable[av.VideoFrame]:
        with _reading(self.path):
            for packet in self._packets(self._container, self._stream):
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
                tick = int((time_s + self._origin_s) / self._tick_s)
                if self._joins:
                    self._container.seek(self._joins.position(tick), unsupported_byte_offset=True)
                else:
                    self._container.seek(tick, stream=self._stream)
                return
            except av.FFmpegError:
                self._sought = False
        # Seeking to the start misses the first frames of MPEG-TS.
        self._container.close()
        self._container, self._stream = _open(self.path)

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


def _open(path: Path) -> tuple[InputContainer, av.VideoStream]:
    if not path.is_file():
        raise UserError(f"The video {path} does not exist. Check its name and folder.")
    with _reading(path):
        # An absolute path is never taken for a protocol, and a playlist gets no network.
        # The parts of a joined MPEG-TS may give the picture different stream numbers.
        container = av.open(
            str(path.absolute()),
            options={"protocol_whitelist": "file", "merge_pmt_versions": "1"},
            metadata_errors="replace",
        )
    cover = av.stream.Disposition.attached_pic
    stream = next((s for s in container.streams.video if not s.disposition & cover), None)
    if stream is None or stream.codec_context is None:
        raise _broken(path, "it has no picture that ffmpeg can decode")
    if stream.width * stream.height > MAX_PIXELS:
        size = f"{stream.width}x{stream.height}"
        raise UserError(f"{path} is {size}, past the limit of 8K. Scale it down.")
    # Each thread that decodes a frame of its own holds several, which at 8K would take gigabytes.
    stream.thread_type = "AUTO" if stream.width * stream.height <= UHD_PIXELS else "SLICE"
    stream.thread_count = min(os.cpu_count() or 1, MAX_THREADS) + 1
    return container, stream


def _frame_rate(stream: av.VideoStream) -> Fraction:
    rates = (stream.guessed_rate, stream.average_rate, 30)
    return Fraction(next(rate for rate in rates if rate and rate <= MAX_FPS))


@lru_cache(maxsize=64)
def _find_joins(path: Path, *_stamp: int) -> Timeline | None:
    """None if one clock runs throughout. It reads the whole file, so only once for each stamp."""
    container, stream = _open(path)
    with container, _reading(path):
        tick_s = float(stream.time_base or 1)
        frame_ticks = round(1 / (_frame_rate(stream) * tick_s))
        timeline = Timeline.scan(container.demux(stream), tick_s, frame_ticks)
    return timeline if any(timeline.shifts) else None


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except av.FFmpegError as error:
        raise _broken(path, error.strerror) from None


def _broken(path: Path, cause: str | None) -> UserError:
    return UserError(f"{path} is not a readable video ({cause}). Replace or re-encode it.")
