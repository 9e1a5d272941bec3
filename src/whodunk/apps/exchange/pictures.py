"""The names of pictures, which say what video and frame they show."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from whodunk.apps.exchange.library import ListedVideo
from whodunk.errors import UserError

REMEDY = "Name each picture VIDEO/frame_000123.jpg, by its frame in that video."
# What tools add to a name: Label Studio's hash before it (a date is none), and Roboflow's after it.
ADDED = re.compile(r"^(?!20\d{6})[0-9a-f]{8}-(?=\D)|([._](jpe?g|png|bmp|webp))*\.rf\.\w+$")
# The number is a word, or ends a word of letters. It is no part of a hash or a decimal.
NUMBERED = re.compile(r"(?<![^\W_])(?<!\d\.)[^\W\d_]*(\d+)$")
# The last number counts something else: a frame's versions, or Roboflow's samples of a video.
OTHER_COUNT = re.compile(r"(frame[ _-]?\d+\D+|_(mp4|mov|mkv|avi|webm)-)\d+$")


class Picture(NamedTuple):
    video: str  # its folder
    frame: int
    series: str  # all before the number, which the pictures of one video share


def picture_name(footage: ListedVideo, frame: int) -> str:
    return f"{footage.name}/frame_{frame:06d}.jpg"


def parse_picture_name(name: str) -> Picture:
    path = PurePosixPath(name.replace("\\", "/"))
    stem = ADDED.sub("", path.stem.casefold())
    number = NUMBERED.search(stem)
    if not number or OTHER_COUNT.search(stem):
        raise UserError(f"the picture {name} does not end in its frame number. {REMEDY}")
    series = path.parent / f"{stem[: number.start(1)]}*"
    return Picture(path.parent.name, int(number[1]), str(series))
