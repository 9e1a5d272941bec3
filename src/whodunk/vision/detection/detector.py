"""What all detectors share: pictures of any size in, boxes in those pictures' pixels out."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from whodunk.core.boxes import clip_to, sizes
from whodunk.vision.detection.kinds import BASKET, PLAYER
from whodunk.vision.runtime import Run

MIN_SCORE = 0.02
WIDEST = 4  # times the height: a strip of a picture must not be blown up without bound
SAME_PERSON_IOU = 0.7  # for non-maximum suppression; players in a tangle overlap nearly as much
MIN_CANDIDATE_SCORE = 0.1
SAME_RIM_IOU = 0.2
MAX_FOUND = 150  # of each kind, doubles included


@dataclass(frozen=True)
class Detections:
    """One image's people and rims, each best first."""

    boxes: np.ndarray  # [N, 4]
    scores: np.ndarray  # [N]
    rims: np.ndarray = field(default_factory=lambda: np.zeros((0, 5)))  # corners and score

    def best(self, count: int) -> "Detections":
        """At most `count` people, and none that is very faint."""
        kept = np.flatnonzero(self.scores > MIN_CANDIDATE_SCORE)[:count]
        return Detections(self.boxes[kept], self.scores[kept], self.rims)


@dataclass(frozen=True)
class Detector:
    """`run` gives boxes [B, N, 4], scores [B, N] and kinds [B, N] for RGB pictures."""

    run: Run
    height: int
    same_person_iou: float = SAME_PERSON_IOU
    batch: int = 1  # on a CPU one picture at a time stays in the cache, and is quickest

    def __call__(self, images: Sequence[np.ndarray]) -> list[Detections]:
        found: list[Detections] = []
        for _, run in itertools.groupby(images, key=np.shape):
            alike = list(run)
            for first in range(0, len(alike), self.batch):
                found += self._detect(alike[first : first + self.batch])
        return found

    def _detect(self, images: list[np.ndarray]) -> Iterator[Detections]:
        height, width = images[0].shape[:2]
        batch = np.stack([scaled(image, self.height) for image in images])
        scale = np.array([width / batch.shape[2], height / batch.shape[1]] * 2, np.float32)
        for boxes, scores, kinds in zip(*self.run(batch), strict=True):
            likely = np.flatnonzero(scores >= MIN_SCORE)
            rows = np.c_[clip_to(boxes[likely] * scale, width, height), scores[likely]]
            people = _suppressed(rows[kinds[likely] == PLAYER], self.same_person_iou)
            rims = _suppressed(rows[kinds[likely] == BASKET], SAME_RIM_IOU)
            yield Detections(people[:, :4], people[:, 4], rims)


def scaled(image: np.ndarray, height_px: int) -> np.ndarray:
    height, width = image.shape[:2]
    scale = min(height_px / height, WIDEST * height_px / width)
    size = [max(32, round(side * scale)) for side in (width, height)]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)


def _suppressed(rows: np.ndarray, max_iou: float) -> np.ndarray:
    """What non-maximum suppression leaves of rows of corners and score, best first."""
    rows = rows[sizes(rows[:, :4]).min(1) >= 1]
    boxes = np.c_[rows[:, :2], sizes(rows[:, :4])].tolist()
    kept = cv2.dnn.NMSBoxes(boxes, rows[:, 4].tolist(), 0, max_iou, top_k=MAX_FOUND)
    return rows[np.array(kept, int)]
