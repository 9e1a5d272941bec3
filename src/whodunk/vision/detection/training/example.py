"""A training picture in memory."""

from dataclasses import dataclass, field
from typing import Self

import cv2
import numpy as np

from whodunk.io.images import read_picture
from whodunk.vision.detection.training.labels import Labelled

LINES = 540  # of all scenes, so that players of one scene fit into another


@dataclass(frozen=True)
class Example:
    image: np.ndarray
    objects: np.ndarray  # [N, 5]: corners and kind
    # The same for regions in which a thing of that kind may have gone unlabelled.
    ignored: np.ndarray = field(default_factory=lambda: np.zeros((0, 5)))

    @classmethod
    def read(cls, labelled: Labelled) -> Self:
        image = read_picture(labelled.path)
        scale = LINES / len(image)
        scaled = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return cls(scaled, rows_of(labelled.boxes * scale, labelled.kinds))

    def boxes(self, *kinds: int) -> np.ndarray:
        return self.objects[np.isin(self.objects[:, 4], kinds), :4]


def rows_of(boxes: np.ndarray, kinds: int | np.ndarray) -> np.ndarray:
    return np.column_stack([boxes, np.broadcast_to(kinds, len(boxes))])
