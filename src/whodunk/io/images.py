"""Still images: reading files as they are displayed, and JPEG in memory."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps

from whodunk.errors import UserError

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff")
JPEG_QUALITY = 95
QUARTER_TURNS = (5, 6, 7, 8)  # of EXIF's orientations


def read_picture(path: Path) -> np.ndarray:
    with _opened(path) as picture:
        upright = ImageOps.exif_transpose(picture)
        if upright.mode.startswith("I;16"):  # `convert` would clip these to white
            upright = Image.fromarray((np.array(upright) >> 8).astype(np.uint8))
        return np.array(upright.convert("RGB"))


def picture_size(path: Path) -> tuple[int, int]:
    """Width and height, from the header."""
    with _opened(path) as picture:
        turned = picture.getexif().get(ExifTags.Base.Orientation) in QUARTER_TURNS
        return (picture.height, picture.width) if turned else picture.size


def encode(image: np.ndarray, quality: int = JPEG_QUALITY) -> np.ndarray:
    bgr = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].ravel()


def decode(data: np.ndarray) -> np.ndarray:
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR_RGB))


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with (
            warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning),
            Image.open(path, formats=["JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF"]) as picture,
        ):
            yield picture
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise UserError(f"{path} is past the limit of 89 million pixels. Scale it down.") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise UserError(
            f"{path} is not a readable picture ({error}). Give a JPEG, PNG, WebP, BMP or TIFF file."
        ) from None
