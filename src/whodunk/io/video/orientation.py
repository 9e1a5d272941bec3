"""The turns and mirrors that a video's display matrix asks of a player."""

import math
from dataclasses import dataclass
from typing import Self

import av
import numpy as np
from PIL import Image


@dataclass(frozen=True)
class Orientation:
    """The steps from a stored image to the displayed one, in order."""

    transposed: bool = False
    mirrored: bool = False  # left to right
    flipped: bool = False  # top to bottom
    degrees: int = 0  # anticlockwise, where the angle is not a right one

    @classmethod
    def of(cls, frame: av.VideoFrame) -> Self:
        """As the ffmpeg command shows the frame."""
        matrix = frame.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        # The stored point (x, y) is shown at (ax + cy, bx + dy).
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        degrees = -round(math.degrees(math.atan2(b * math.hypot(a, c), a * math.hypot(b, d))))
        if abs(degrees) == 90:
            return cls(True, c < 0, b < 0)
        if abs(degrees) in (0, 1, 180):
            return cls(False, a < 0, d < 0)
        return cls(degrees=degrees)

    def stored_size(self, width: int, height: int) -> tuple[int, int]:
        """From the displayed size, or the other way round."""
        return (height, width) if self.transposed else (width, height)

    def apply(self, image: np.ndarray) -> np.ndarray:
        if self.degrees:
            return np.array(Image.fromarray(image).rotate(self.degrees, Image.Resampling.BILINEAR))
        image = image.swapaxes(0, 1) if self.transposed else image
        return np.ascontiguousarray(
            image[:: -1 if self.flipped else 1, :: -1 if self.mirrored else 1]
        )
