"""Still pictures from disk."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from whodunk.errors import UserError


def read_picture(path: Path) -> np.ndarray:
    """RGB as displayed. Pillow's limit of 89 million pixels holds."""
    try:
        with (
            warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning),
            Image.open(path, formats=["JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF"]) as picture,
        ):
            upright = ImageOps.exif_transpose(picture)
            if upright.mode.startswith("I;16"):  # `convert` would clip these to white
                upright = Image.fromarray((np.array(upright) >> 8).astype(np.uint8))
            return np.array(upright.convert("RGB"))
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise UserError(f"{path} is past the limit of 89 million pixels. Scale it down.") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise UserError(
            f"{path} is not a readable picture ({error}). Give a JPEG, PNG, WebP, BMP or TIFF file."
        ) from None
