"""The camera's pan and zoom from frame to frame, and the cuts between cameras."""

import cv2
import numpy as np

HEIGHT = 180  # at which the motion is measured
MIN_CORNERS = 8
MIN_INLIERS = 0.04  # share of the corners; with fewer the fit is chance
CUT_CORRELATION = 0.45  # a flash changes the brightness of a frame, but not its correlation
COARSE_SIZE = 32, 18


class Camera:
    """Follows the camera through consecutive frames."""

    def __init__(self) -> None:
        self._last: np.ndarray | None = None
        self.matrix = np.eye(3)  # from the pixels of the take's first frame to the latest's
        self.take = 0  # counts the cuts so far

    def update(self, image: np.ndarray) -> None:
        """Take in the next RGB frame. A cut resets the matrix, or zooms would pile up in it."""
        scale = HEIGHT / len(image)
        size = max(round(image.shape[1] * scale), 1), HEIGHT
        grey = cv2.resize(
            cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), size, interpolation=cv2.INTER_AREA
        )
        if self._last is not None:
            motion = _motion(self._last, grey)
            if _is_cut(self._last, grey, motion):
                self.matrix, self.take = np.eye(3), self.take + 1
            else:
                motion[:2, 2] /= scale
                self.matrix = motion @ self.matrix
        self._last = grey


def rescaled(matrix: np.ndarray, scale: float) -> np.ndarray:
    """The same motion in a frame that is `scale` times as large."""
    return matrix * [[1, 1, scale], [1, 1, scale], [1, 1, 1]]


def _motion(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """A similarity, fitted by RANSAC to corners that Lucas-Kanade flow follows."""
    corners = cv2.goodFeaturesToTrack(before, 150, 0.003, 11)
    if corners is None or before.shape != after.shape:
        return np.eye(3)
    moved, status, _ = cv2.calcOpticalFlowPyrLK(
        before, after, corners, corners.copy(), winSize=(13, 13)
    )
    found = np.asarray(status[:, 0] > 0)
    if found.sum() < MIN_CORNERS:
        return np.eye(3)
    fit, inliers = cv2.estimateAffinePartial2D(
        corners[found], moved[found], ransacReprojThreshold=0.7
    )
    if fit is None or inliers.sum() < MIN_INLIERS * len(corners):
        return np.eye(3)
    return np.vstack([fit, [0, 0, 1]]) if 0.7 < np.linalg.det(fit[:, :2]) < 1.4 else np.eye(3)


def _is_cut(before: np.ndarray, after: np.ndarray, motion: np.ndarray) -> bool:
    """Whether the frames correlate poorly, both with and without motion compensation."""
    moved = cv2.warpAffine(before, motion[:2], after.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    covariance = np.cov([_structure(grey) for grey in (after, moved, before)])
    covariance += 1  # so that blank frames correlate
    spread = np.sqrt(covariance.diagonal())
    return bool((covariance[0, 1:] < CUT_CORRELATION * spread[0] * spread[1:]).all())


def _structure(grey: np.ndarray) -> np.ndarray:
    """Without the broadest shading, since all wide shots have a dark crowd over a bright floor."""
    coarse = cv2.resize(grey, COARSE_SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)
    return (coarse - cv2.GaussianBlur(coarse, (0, 0), 2)).ravel()
