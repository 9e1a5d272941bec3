"""A training image in memory."""

from dataclasses import dataclass, field
from typing import Self

import cv2
import numpy as np

from whodunk.io.images import read_picture
from whodunk.vision.detection.training.labels import Labelled

HEIGHT = 480  # of all examples


@dataclass(frozen=True)
class Example:
    image: np.ndarray
    # Rows of corners, kind and weight. The weight says how far the box is trusted.
    objects: np.ndarray = field(default_factory=lambda: np.zeros((0, 6)))
    # Ignore regions, in which an object of that kind may have gone unlabelled.
    ignored: np.ndarray = field(default_factory=lambda: np.zeros((0, 6)))

    @classmethod
    def read(cls, labelled: Labelled, aspect: float | None = None) -> Self:
        """`aspect` is the true width over height of an image that was stretched."""
        image = read_picture(labelled.path)
        size = round(HEIGHT * (aspect or image.shape[1] / len(image))), HEIGHT
        scale = np.tile(np.divide(size, image.shape[1::-1]), 2)
        scaled = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
        return cls(scaled, rows_of(labelled.boxes * scale, labelled.kinds))

    def boxes(self, *kinds: int) -> np.ndarray:
        return self.objects[np.isin(self.objects[:, 4], kinds), :4]

    def ignoring(self, *kinds: int) -> "Example":
        """With the whole image as an ignore region for these kinds."""
        whole = np.tile([0, 0, *self.image.shape[1::-1]], (len(kinds), 1))
        ignored = np.vstack([self.ignored, rows_of(whole, np.array(kinds))])
        return Example(self.image, self.objects, ignored)


def rows_of(boxes: np.ndarray, kinds: int | np.ndarray, weight: float = 1.0) -> np.ndarray:
    return np.column_stack([boxes, np.broadcast_to(kinds, len(boxes)), np.full(len(boxes), weight)])
