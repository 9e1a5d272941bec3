"""Frames with the actor marked."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
from PIL import Image, ImageDraw, ImageFont

from whodunk.core.boxes import CORNERS
from whodunk.io.video.read import Frame

COLOUR = (255, 210, 0)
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
            image = _draw(image, box * len(image) / frame.height, label)
        yield image


def _draw(image: np.ndarray, box: np.ndarray, label: str) -> np.ndarray:
    picture = Image.fromarray(image)
    draw, size = ImageDraw.Draw(picture), max(10, len(image) // 32)
    draw.rectangle(box.tolist(), outline=COLOUR, width=max(1, round(len(image) / 200)))
    font, label = ImageFont.truetype(FONT, size), " ".join(label.split())
    left = max(0, min(box[0], picture.width - font.getlength(label)))
    place = left, max(0, box[1] - 1.4 * size)
    draw.text(place, label, COLOUR, font, stroke_width=max(1, size // 10), stroke_fill="black")
    return np.asarray(picture)
