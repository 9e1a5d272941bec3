"""The public sets of still images, as the detector's examples."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from whodunk.core.boxes import iou, sizes
from whodunk.io.images import read_picture
from whodunk.vision.detection.kinds import PLAYER, REFEREE
from whodunk.vision.detection.training.example import HEIGHT, Example
from whodunk.vision.detection.training.labels import labelled_of, read_labels, read_yolo

PHOTO_CLASSES = dict(enumerate(["ball", "made", "person", "rim", "shoot"]))
MAX_BLACK_BORDER = 0.15  # more shows a copy that was rotated, whose boxes are loose
MAX_ALIKE, ALIKE = 3, 0.85  # many photos are frames of a few videos


def broadcast_frames(folder: Path) -> list[Example]:
    """The set `arenas`, whose frames were stretched to squares."""
    splits = read_labels(folder).values()
    return [Example.read(image, aspect=16 / 9) for images in splits for image in images]


def photos(folder: Path) -> Iterator[tuple[Example, np.ndarray]]:
    """The set `shooters`: each photo once, with the boxes of the people who are shooting."""
    for path in _distinct(folder):
        ((_, named),) = read_yolo(PHOTO_CLASSES, folder, path)
        named = [(name, box) for name, box in named if sizes(np.array(box)).min() > 1]
        example = Example.read(labelled_of(path, named))
        people, scale = example.boxes(PLAYER), HEIGHT / len(read_picture(path))
        shots = scale * np.reshape([box for name, box in named if name == "shoot"], (-1, 4))
        shooters = people[(iou(people[:, None], shots) > 0.5).any(1)]
        if len(example.objects):  # photos of rims leave their people unlabelled
            yield example.ignoring(REFEREE, *([] if len(people) else [PLAYER])), shooters


def _distinct(folder: Path) -> Iterator[Path]:
    copies = defaultdict(list)
    for path in sorted(folder.glob("*/images/*.jpg")):
        grey = cv2.cvtColor(read_picture(path), cv2.COLOR_RGB2GRAY)
        black = np.mean(np.r_[grey[0], grey[-1], grey[:, 0], grey[:, -1]] < 6)
        small = cv2.resize(grey, (12, 12), interpolation=cv2.INTER_AREA).ravel().astype(float)
        copies[path.name.split(".rf.")[0]].append((black, path, small - small.mean()))
    seen: list[np.ndarray] = []
    for black, path, small in map(min, copies.values()):
        small /= np.linalg.norm(small) + 1e-6
        if black <= MAX_BLACK_BORDER and sum(small @ other > ALIKE for other in seen) < MAX_ALIKE:
            seen.append(small)
            yield path
