"""Opening a video file, and finding a time in it. Its picture and its sound both start here."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Self

import av
from av.container import InputContainer

from whodunk.errors import UserError
from whodunk.io.video.timeline import Timeline

MAX_PIXELS = 8192 * 4320
UHD_PIXELS = 4096 * 2160
MAX_THREADS = 4
MAX_FPS = 300  # a higher rate is the time base of a variable-rate file


@dataclass(frozen=True)
class Timing:
    """How a file's timestamps become seconds from its first frame."""

    tick_s: float  # the time base of the picture
    joins: Timeline | None  # None if one clock runs throughout
    origin_s: float = 0.0  # the timestamp of the first frame

    @classmethod
    def of(cls, path: Path, container: InputContainer, picture: av.VideoStream) -> Self:
        """The origin is known only once a frame is decoded, and is left at 0."""
        joins = None
        if container.format.name in ("mpegts", "mpeg"):
            stat = path.stat()
            joins = _find_joins(path.absolute(), stat.st_size, stat.st_mtime_ns)
        return cls(float(picture.time_base or 1 / frame_rate(picture)), joins)

    def time_s(self, tick: int) -> float:
        return tick * self.tick_s - self.origin_s

    def seek(self, container: InputContainer, picture: av.VideoStream, time_s: float) -> None:
        """Go to a key frame at about a time."""
        tick = int((time_s + self.origin_s) / self.tick_s)
        if self.joins:
            container.seek(self.joins.position(tick), unsupported_byte_offset=True)
        else:
            container.seek(tick, stream=picture)

    def packets(self, container: InputContainer, stream: av.stream.Stream) -> Iterator[av.Packet]:
        """A stream's packets, on one running clock."""
        packets = container.demux(stream)
        return self.joins.retime(packets) if self.joins else packets


def open_video(path: Path) -> tuple[InputContainer, av.VideoStream]:
    if not path.is_file():
        raise UserError(f"The video {path} does not exist. Check its name and folder.")
    with reading(path):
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
        raise unreadable(path, "it has no picture that ffmpeg can decode")
    if stream.width * stream.height > MAX_PIXELS:
        size = f"{stream.width}x{stream.height}"
        raise UserError(f"{path} is {size}, past the limit of 8K. Scale it down.")
    # Each thread that decodes a frame of its own holds several, which at 8K would take gigabytes.
    stream.thread_type = "AUTO" if stream.width * stream.height <= UHD_PIXELS else "SLICE"
    stream.thread_count = min(os.cpu_count() or 1, MAX_THREADS) + 1
    return container, stream


def frame_rate(stream: av.VideoStream) -> Fraction:
    rates = (stream.guessed_rate, stream.average_rate, 30)
    return Fraction(next(rate for rate in rates if rate and rate <= MAX_FPS))


@lru_cache(maxsize=64)
def _find_joins(path: Path, *_stamp: int) -> Timeline | None:
    """It reads the whole file, so only once for each stamp."""
    container, stream = open_video(path)
    with container, reading(path):
        tick_s = float(stream.time_base or 1)
        frame_ticks = round(1 / (frame_rate(stream) * tick_s))
        timeline = Timeline.scan(container.demux(stream), tick_s, frame_ticks)
    return timeline if any(timeline.shifts) else None


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except av.FFmpegError as error:
        raise unreadable(path, error.strerror) from None


def unreadable(path: Path, cause: str | None) -> UserError:
    return UserError(f"{path} is not a readable video ({cause}). Replace or re-encode it.")
