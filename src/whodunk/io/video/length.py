"""Whether a video file is as long as its container says.

FFmpeg reads a file that was cut short as a shorter video, and hides the sizes that would tell.
MPEG-TS and MPEG-PS state no size, and neither does a file that was written as a live stream.
"""

import os
import struct
from pathlib import Path
from typing import BinaryIO

from whodunk.errors import UserError

HEAD_BYTES = 1 << 16  # also the most that an Ogg page holds
_MATROSKA_SEGMENT = bytes.fromhex("18538067")
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_MXF_HEADER_PARTITION = bytes.fromhex("060e2b34020501010d0102010102")


def check_length(path: Path, container: str) -> None:
    """Refuse a file that was cut short, or has another appended. `container` is FFmpeg's name."""
    with path.open("rb") as file:
        stated = _stated_size(file, container)
        if stated > _size(file):
            raise UserError(
                f"{path} is cut short: it has {_size(file):,} bytes of at least {stated:,}. "
                "Copy or download it again, or save what is left with `ffmpeg -i OLD -c copy NEW`."
            )
        signature = slice(4, 8) if container.startswith("mov") else slice(4)
        if stated and _read(file, stated, 8)[signature] == _read(file, 0, 8)[signature]:
            raise UserError(
                f"{path} is several files end to end, which this format does not allow. "
                "Give each part on its own, or join them with `ffmpeg -f concat`."
            )


def _stated_size(file: BinaryIO, container: str) -> int:
    """In bytes, or 0 if the file does not say."""
    head = _read(file, 0, HEAD_BYTES)
    match container.split(",")[0]:
        case "mov":
            return _mp4_size(file)
        case "avi":
            return _avi_size(file)
        case "ogg":
            return _ogg_size(file)
        case "matroska":
            return _matroska_size(head)
        case "asf":  # the broadcast flag voids the size
            size, flags = _fields(head, _ASF_FILE_PROPERTIES, "<24xQ40xI")
            return 0 if flags & 1 else size
        case "flv":
            return int(_fields(head, b"\x00\x08filesize\x00", ">d")[0])
        case "mxf":
            return _mxf_size(head)
    return 0


def _mp4_size(file: BinaryIO) -> int:
    """The end of the last box with media or an index. Cameras append data that is no box."""
    at = end = 0
    while len(header := _read(file, at, 16)) == 16:
        size, kind, large_size = struct.unpack(">I4sQ", header)
        size = large_size if size == 1 else size
        if size < 8 or (kind == b"ftyp" and end):
            return at if kind == b"ftyp" else end
        at += size
        if kind in (b"mdat", b"moov", b"moof"):
            end = at
    return end


def _avi_size(file: BinaryIO) -> int:
    """A large file has a RIFF chunk for each gigabyte."""
    end = 0
    while (header := _read(file, end + end % 2, 8)).startswith(b"RIFF"):
        size = int.from_bytes(header[4:], "little")
        if size in (0, 0xFFFFFFFF):
            return 0
        end += end % 2 + 8 + size
    return end


def _ogg_size(file: BinaryIO) -> int:
    """The last page is whole and marked as the last."""
    start = max(0, _size(file) - HEAD_BYTES)
    tail = _read(file, start, HEAD_BYTES)
    at = tail.rfind(b"OggS\x00")
    flags, count = _fields(tail[at:], b"OggS\x00", "<B20xB")
    end = start + at + 27 + count + sum(tail[at + 27 :][:count])
    return end if flags & 4 else max(end, _size(file)) + 27


def _matroska_size(head: bytes) -> int:
    """The segment's size is an EBML number, whose leading zeros give its width."""
    (first,) = _fields(head, _MATROSKA_SEGMENT, "B")
    at, width = head.find(_MATROSKA_SEGMENT) + len(_MATROSKA_SEGMENT), 9 - first.bit_length()
    unknown = (1 << 7 * width) - 1
    size = int.from_bytes(head[at : at + width]) & unknown
    return at + width + size if first and size != unknown else 0


def _mxf_size(head: bytes) -> int:
    """Only the start of the footer is stated. It follows a BER length and 24 other bytes."""
    (length,) = _fields(head, _MXF_HEADER_PARTITION, ">2xB")
    extra = length & 0x7F if length & 0x80 else 0
    (footer,) = _fields(head, _MXF_HEADER_PARTITION, f">{3 + extra + 24}xQ")
    return footer and footer + 1


def _fields(data: bytes, marker: bytes, layout: str) -> tuple[int, ...]:
    """The values that follow a marker, or zeros if it is missing."""
    size = struct.calcsize(layout)
    return struct.unpack(layout, data.partition(marker)[2][:size].ljust(size, b"\x00"))


def _read(file: BinaryIO, at: int, count: int) -> bytes:
    file.seek(min(at, _size(file)))
    return file.read(count)


def _size(file: BinaryIO) -> int:
    return os.fstat(file.fileno()).st_size
