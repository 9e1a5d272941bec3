"""Optical flow, and the part of it that the camera does not explain."""

from itertools import pairwise

import cv2
import numpy as np
from scipy.ndimage import median_filter

ORIENTATIONS = 8
FIT_STRIDE_PX = 6
FIT_ROUNDS = 8
FLOW_NOISE_PX = 0.05
STILL_PX = 0.3  # independent motion below this is noise
CELL_PX = 4
SURROUNDINGS = 5, 25  # rows and columns of cells


def to_grey(images: np.ndarray) -> np.ndarray:
    return np.stack([cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in images])


def optical_flow(images: np.ndarray, fine: bool = False) -> np.ndarray:
    """Each pixel's step to the next image, [T, H, W, 2]. The last image repeats the step before.

    It is solved at half the images' size or, `fine` and four times slower, at their full size.
    """
    if len(images) == 1:
        return np.zeros((*images.shape[:3], 2), np.float32)
    solver = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    solver.setFinestScale(0 if fine else 1)
    pairs = pairwise(to_grey(images))
    steps = [solver.calc(now, later, None) for now, later in pairs]  # type: ignore[call-overload]
    return np.stack([*steps, steps[-1]])


def independent_motion(flow: np.ndarray) -> np.ndarray:
    """What remains of the flow after a robust affine fit of the camera's motion to each image."""
    count, height, width, _ = flow.shape
    y, x = np.mgrid[:height, :width].astype(np.float32)
    basis = np.stack([x / width - 0.5, y / height - 0.5, np.ones_like(x)], axis=-1)
    design = basis[::FIT_STRIDE_PX, ::FIT_STRIDE_PX].reshape(-1, 3)
    observed = flow[:, ::FIT_STRIDE_PX, ::FIT_STRIDE_PX].reshape(count, -1, 2)

    residual = observed - np.median(observed, axis=1, keepdims=True)
    for _ in range(FIT_ROUNDS):
        error = np.hypot(residual[..., 0], residual[..., 1])
        spread = np.median(error, axis=1, keepdims=True) + FLOW_NOISE_PX
        weighted = design.T / (1 + (error / spread) ** 2)[:, None] ** 2  # Geman-McClure
        affine = np.linalg.pinv(weighted @ design) @ (weighted @ observed)
        residual = observed - design @ affine
    return flow - (basis.reshape(-1, 3) @ affine).reshape(flow.shape)


def local_motion(flow: np.ndarray) -> np.ndarray:
    """[T, H / 4, W / 4], from 0 to 1: how surely a place moves apart from what is beside it.

    Under a travelling camera the near ground moves too, but a whole row of it moves alike.
    """
    shrink = {"fx": 1 / CELL_PX, "fy": 1 / CELL_PX, "interpolation": cv2.INTER_AREA}
    own = np.stack([cv2.resize(each, None, **shrink) for each in independent_motion(flow)])  # type: ignore[call-overload]
    error = speed(own - median_filter(own, SURROUNDINGS, axes=(1, 2)))
    noise = 3 * np.median(error, axis=(1, 2), keepdims=True) + STILL_PX
    return error**2 / (error**2 + noise**2)


def speed(flow: np.ndarray) -> np.ndarray:
    return np.sqrt(flow[..., 0] ** 2 + flow[..., 1] ** 2)


def orientation_histograms(field: np.ndarray, regions: np.ndarray, count: int) -> np.ndarray:
    """[count, ORIENTATIONS]: the lengths of `field [H, W, 2]`, summed by region and direction."""
    length, angle = cv2.cartToPolar(field[..., 0], field[..., 1])
    orientation = (angle * (ORIENTATIONS / 2 / np.pi) + 0.5).astype(np.int32) % ORIENTATIONS
    bins = (regions * ORIENTATIONS + orientation).ravel()
    sums = np.bincount(bins, length.ravel(), count * ORIENTATIONS)
    return sums.reshape(count, ORIENTATIONS).astype(np.float32)
