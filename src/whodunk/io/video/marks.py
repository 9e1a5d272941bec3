"""Frames with the actor marked, and captions."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
from PIL import Image, ImageDraw, ImageFont

from whodunk.core.boxes import CORNERS, clip_to, sizes
from whodunk.io.video.read import Frame

Colour = tuple[int, int, int]
COLOUR, UNSURE_COLOUR = (255, 210, 0), (130, 205, 255)
MAX_LETTERS = 140
HELD_S = 0.06  # a box stays this long beyond its event's first and last sampled frames
FONT = Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans-Bold.ttf")  # Pillow's has no accents


def marked(
    frames: Iterable[Frame], actors: pd.DataFrame, height: int | None = None
) -> Iterator[np.ndarray]:
    """`actors` has `time_s`, the corners and `action`, and may have `player` and `event_s`.

    Within an event, the box glides from one sampled frame to the next.
    """
    actors = actors.dropna(subset=CORNERS).sort_values("time_s")
    events = [rows for _, rows in actors.groupby(actors.get("event_s", np.zeros(len(actors))))]
    spans = np.array([rows.time_s.iloc[[0, -1]] for rows in events]).reshape(-1, 2)
    for frame in frames:
        image = frame.rgb(height)
        now = (spans[:, 0] - HELD_S <= frame.time_s) & (frame.time_s <= spans[:, 1] + HELD_S)
        for event in np.flatnonzero(now):
            rows = events[event]
            box = np.array([np.interp(frame.time_s, rows.time_s, rows[c]) for c in CORNERS])
            label = ": ".join(filter(None, rows.iloc[0].reindex(["player", "action"]).dropna()))
            draw_box(image := image.copy(), box * len(image) / frame.height, label)
        yield image


def draw_box(image: np.ndarray, box: np.ndarray, label: str, colour: Colour = COLOUR) -> None:
    """In place. A box that is NaN, or out of the picture, is not drawn."""
    height, width = image.shape[:2]
    if not (sizes(clip_to(box, width, height)) > 0).all():
        return
    size, line = max(10, height // 32), max(1, round(height / 200))
    font, label = _font(size), " ".join(label.split())[:MAX_LETTERS]
    length = font.getlength(label)
    place = np.array([max(0, min(box[0], width - length)), max(0, box[1] - 1.4 * size)])
    # Only this part goes through Pillow, which is many times as quick as the whole frame.
    left, top = np.maximum(np.minimum(box[:2], place) - size, 0).astype(int)
    right, bottom = (np.maximum(box[2:], np.add(place, [length, size])) + size).astype(int)
    picture = Image.fromarray(part := image[top:bottom, left:right])
    draw, corners = ImageDraw.Draw(picture), box - [left, top, left, top]
    # The dark edge shows a yellow box on a yellow floor.
    draw.rectangle(np.add(corners, [-1, -1, 1, 1]).tolist(), outline="black", width=line + 2)
    draw.rectangle(corners.tolist(), outline=colour, width=line)
    x, y = place - [left, top]
    draw.text((x, y), label, colour, font, stroke_width=max(1, size // 10), stroke_fill="black")
    part[:] = picture


def draw_caption(image: np.ndarray, title: str, note: str, colour: Colour = COLOUR) -> None:
    """In place, at the top left, since a broadcast has its scoreboard at the bottom."""
    panel, margin = _panel(title, note, colour, *image.shape[:2]), len(image) // 48
    under = image[margin:, margin:][: panel.shape[0], : panel.shape[1]]
    under[:] = np.maximum(under // 4, panel)


@lru_cache(maxsize=1)
def _panel(title: str, note: str, colour: Colour, height: int, width: int) -> np.ndarray:
    pad = height // 72
    lines = [
        _fitted(text, size, width - 8 * pad)
        for text, size in ((title, height // 26), (note, height // 42))
    ]
    length = max(font.getlength(text) for text, font in lines)
    panel = Image.new("RGB", (round(length) + 3 * pad, height // 26 + height // 42 + 3 * pad))
    draw = ImageDraw.Draw(panel)
    draw.rectangle((0, 0, pad // 2, panel.height), colour)
    draw.text((1.75 * pad, 0.7 * pad), lines[0][0], "white", lines[0][1])
    draw.text((1.75 * pad, 1.7 * pad + height // 26), lines[1][0], colour, lines[1][1])
    return np.asarray(panel)


def _fitted(text: str, size: int, width: int) -> tuple[str, ImageFont.FreeTypeFont]:
    """A long text is set smaller, and a very long one is cut short."""
    text = " ".join(text.split())[:MAX_LETTERS]
    return text, _font(max(1, min(size, int(size * width / (_font(size).getlength(text) + 1)))))


@lru_cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT, size)
