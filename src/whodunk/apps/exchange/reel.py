"""A highlight reel: plays one after another, with the actor marked."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image, ImageOps

from whodunk.apps.exchange.library import Library
from whodunk.core.progress import progress
from whodunk.io.video.marks import marked
from whodunk.io.video.read import Video
from whodunk.io.video.write import write_video

SIZE, FPS = (1280, 720), 30  # whatever the sizes and rates of the videos


def write_reel(
    path: Path, predictions: pd.DataFrame, library: Library, before_s: float, after_s: float
) -> None:
    clips = [rows for _, rows in predictions.groupby("clip", sort=False)]

    def frames(rows: pd.DataFrame) -> Iterator[np.ndarray]:
        event_s = rows.event_s.iloc[0]
        with Video(library[rows.video.iloc[0]].path) as video:
            start_s, end_s = max(event_s - before_s, 0), min(event_s + after_s, video.duration_s)
            times_s = start_s + np.arange(max(round((end_s - start_s) * FPS), 1)) / FPS
            width = float(video.width * video.pixel_shape)
            scale = min(SIZE[0] / width, SIZE[1] / video.height)
            size = round(width * scale), round(video.height * scale)
            for image in marked(map(video.at, times_s), rows, size[1]):
                yield _centred(image, size)

    each = progress(clips, len(clips), "plays")
    write_video(path, (image for rows in each for image in frames(rows)), FPS, preset="veryfast")


def _centred(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    if image.shape[1::-1] == size == SIZE:
        return image
    return np.asarray(ImageOps.pad(Image.fromarray(image).resize(size), SIZE))
