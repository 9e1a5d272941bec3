"""One running clock for MPEG-TS and MPEG-PS, whose timestamps start anew where files are joined."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import av

MAX_GAP_S = 10  # as in ffmpeg, a longer jump is a new clock, and a shorter one is lost frames
MAX_JITTER_S = 0.1


@dataclass(frozen=True)
class Timeline:
    """Positions are bytes of the file, and ticks are in the stream's time base."""

    starts: list[int]  # the position of each stretch with one clock
    shifts: list[int]  # the ticks to add in each stretch
    keyframes: list[tuple[int, int]]  # the shifted tick and the position of each

    @classmethod
    def scan(cls, packets: Iterable[av.Packet], tick_s: float, frame_ticks: int) -> Self:
        """Each stretch is placed where the last frame before it ends."""
        starts, shifts, keyframes = [0], [0], []
        last_dts, end = None, 0
        for position, packet in _located(packets):
            duration = packet.duration or frame_ticks
            if packet.pts is None or packet.dts is None:
                end += duration
                continue
            if last_dts is None:
                end = packet.pts
            elif not -MAX_JITTER_S <= (packet.dts - last_dts) * tick_s <= MAX_GAP_S:
                starts.append(position)
                shifts.append(end - packet.pts)
            last_dts, end = packet.dts, max(end, packet.pts + shifts[-1] + duration)
            if packet.is_keyframe and packet.pos is not None:
                keyframes.append((packet.pts + shifts[-1], position))
        return cls(starts, shifts, keyframes)

    def position(self, tick: int) -> int:
        """Of the last key frame at or before a tick."""
        count = bisect_right(self.keyframes, tick, key=lambda keyframe: keyframe[0])
        return self.keyframes[count - 1][1] if count else 0

    def retime(self, packets: Iterable[av.Packet]) -> Iterator[av.Packet]:
        for position, packet in _located(packets):
            shift = self.shifts[bisect_right(self.starts, position) - 1]
            if packet.pts is not None:
                packet.pts += shift
            if packet.dts is not None:
                packet.dts += shift
            yield packet


def _located(packets: Iterable[av.Packet]) -> Iterator[tuple[int, av.Packet]]:
    """Each packet with its position, or that of the last packet that had one.

    Where the stream's number changes, FFmpeg delivers the packet before the join much later. It is
    left out.
    """
    position = 0
    for packet in packets:
        if packet.pos is None or packet.pos >= position:
            position = packet.pos or position
            yield position, packet
