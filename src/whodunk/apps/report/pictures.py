"""Pictures small enough to lie inside the page."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image

from whodunk.core.boxes import centres, sizes

WIDE_PX = (416, 234)
CLOSE_PX = (150, 200)
FIGURE_PX = (1600, 3200)
MIN_CROP_PX = 48
MARGIN = 1.4  # of a close-up round its person


def embedded(image: Image.Image, quality: int) -> str:
    data = io.BytesIO()
    image.convert("RGB").save(data, "WEBP", quality=quality, method=2)
    return f"data:image/webp;base64,{base64.b64encode(data.getvalue()).decode()}"


def figure(path: Path) -> str:
    with Image.open(path) as image:
        image.thumbnail(FIGURE_PX)
        return embedded(image, quality=80)


def wide_view(image: Image.Image) -> str:
    small = image.copy()
    small.thumbnail(WIDE_PX, Image.Resampling.BILINEAR, reducing_gap=1)
    return embedded(small, quality=40)


def close_ups(images: Sequence[Image.Image], crops: np.ndarray) -> str:
    """Side by side in one picture."""
    parts = [
        image.resize(CLOSE_PX, Image.Resampling.BICUBIC, tuple(crop))
        for image, crop in zip(images, crops, strict=True)
    ]
    return embedded(Image.fromarray(np.hstack([np.asarray(part) for part in parts])), quality=50)


def crops_round(boxes: np.ndarray, poster: int, size: np.ndarray) -> np.ndarray:
    """[T, 4] inside the frame. They keep the poster's size unless the person outgrows it."""
    boxes = pd.DataFrame(boxes).interpolate(limit_direction="both").to_numpy()
    shape = np.divide(CLOSE_PX, CLOSE_PX[1])
    needed = (sizes(boxes) / shape).max(1, keepdims=True)
    heights = np.maximum(1.1 * needed, max(MARGIN * needed[poster, 0], MIN_CROP_PX))
    half = np.floor(np.minimum(heights, min(size / shape)) * shape / 2)
    middles = centres(boxes).round().clip(half, size - half)
    return np.c_[middles - half, middles + half].astype(int)
