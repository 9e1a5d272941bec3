"""Crops of players' shirts, all at one scale."""

import cv2
import numpy as np

from whodunk.vision.runtime import Run

HEIGHT, WIDTH = 48, 40
TOP, BOTTOM = 0.08, 0.62  # in the box's height; raised arms push the number down
BATCH = 32


def crop_torso(image: np.ndarray, box: np.ndarray, margin: int = 0) -> np.ndarray:
    """[HEIGHT, WIDTH, 3], with `margin` more pixels on each side."""
    x1, y1, x2, y2 = box
    scale = (BOTTOM - TOP) * max(y2 - y1, 1) / HEIGHT
    size = np.array([WIDTH, HEIGHT]) + 2 * margin
    corner = (x1 + x2 - size[0] * scale) / 2, y1 + TOP * (y2 - y1) - margin * scale
    fine = max(1, round(scale))  # a large player is sampled finely and averaged, or he would alias
    matrix = np.c_[np.eye(2) * scale / fine, np.add(corner, (scale / fine - 1) / 2)]
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(image, matrix, fine * size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(crop, size, interpolation=cv2.INTER_AREA)


def in_batches(run: Run, torsos: np.ndarray) -> np.ndarray:
    """A network's first output. All batches have one size, since each size is compiled anew."""
    count = max(-(-len(torsos) // BATCH), 1)
    batches = np.resize(torsos, (count, BATCH, HEIGHT, WIDTH, 3)).astype(np.uint8, copy=False)
    return np.concatenate([run(batch)[0] for batch in batches])[: len(torsos)]
