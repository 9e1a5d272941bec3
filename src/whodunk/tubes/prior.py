"""How well a tube outlines what stands out in a video, whatever its action."""

import cv2
import numpy as np

MIN_LINES = 72  # a coarser map is enlarged, so that boxes within one cell of it still differ


def outline_fit(maps: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """[N]: the correlation of each tube's mask with the maps [T, H, W], averaged over time.

    `boxes` [N, T, 4] are in shares of the frame. An absent box and a flat map count as 0.
    """
    total = np.zeros(len(boxes))
    for values, corners in zip(maps, boxes.swapaxes(0, 1), strict=True):
        zoom = max(MIN_LINES // len(values), 1)
        values = cv2.resize(values.astype(float), None, fx=zoom, fy=zoom)
        sums = cv2.integral(values - values.mean())
        pixels = np.nan_to_num(corners).clip(0, 1) * np.tile(values.shape[::-1], 2)
        x1, y1, x2, y2 = pixels.round().astype(int).T
        inside = sums[y2, x2] - sums[y1, x2] - sums[y2, x1] + sums[y1, x1]
        area = (x2 - x1) * (y2 - y1)
        total += inside / (np.sqrt(area * (values.size - area) + 1) * values.std() + 1e-3)
    return total / len(maps)
