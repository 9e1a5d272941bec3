"""What the ball finder sees: a frame, and how it differs from its neighbours."""

import cv2
import numpy as np

HEIGHT = 400  # of the frames, in which a wide shot's ball is about 10 pixels across
STRIDE = 4  # pixels to a cell of the heatmap


def motion_stack(before: np.ndarray, image: np.ndarray, after: np.ndarray) -> np.ndarray:
    """[H, W, 9]: an RGB frame, and its absolute differences to two that are aligned with it."""
    return cv2.merge([image, cv2.absdiff(image, before), cv2.absdiff(image, after)])


def aligned(image: np.ndarray, matrix: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    return cv2.warpAffine(image, matrix[:2], size, borderMode=cv2.BORDER_REPLICATE)
