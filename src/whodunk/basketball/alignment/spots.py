"""Small orange things that move against the background: among them, the ball."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from whodunk.io.video.read import Video

LINES = 360  # at which the ball of a wide shot is some 8 pixels across
TOP = 0.75  # of the picture; below it are the floor, the near seats and the graphics
ABOVE_HEADS = 0.3  # of the picture; lower spots count less, as passes and dribbles are there
MIN_STEP_S = 0.06  # of game time, between frames
COMPARED_S = 0.25  # by then even a ball at its apex has left its place
MAX_SPOTS = 8

_ORANGE = np.array([[2.0, -1.4, -0.6]])  # of R, G and B
_RING = np.zeros((21, 21), np.uint8)
for _angle in np.arange(12) * np.pi / 6:
    _RING[round(10 + 10 * np.sin(_angle)), round(10 + 10 * np.cos(_angle))] = 1


@dataclass(frozen=True)
class Spots:
    times_s: np.ndarray  # [T] of video
    cameras: np.ndarray  # [T, 3, 3] from the first frame's pixels to each frame's
    points: np.ndarray  # [T, MAX_SPOTS, 3] x, y and 1, in pixels of a picture LINES high
    weights: np.ndarray  # [T, MAX_SPOTS] from 0, which pads, to 1


@dataclass(frozen=True)
class _View:
    time_s: float
    camera: np.ndarray
    orange: np.ndarray


def find_spots(video: Video, start_s: float, end_s: float, speed: float) -> Spots:
    frame_s = speed / float(video.fps)
    reach = int(np.ceil(COMPARED_S / frame_s / np.ceil(MIN_STEP_S / frame_s)))
    recent: deque[_View] = deque(maxlen=2 * reach + 1)
    times_s, cameras, spots = [], [], []
    for view in _views(video, start_s, end_s, MIN_STEP_S / speed):
        recent.append(view)
        if len(recent) > reach:
            middle = recent[-1 - reach]
            times_s.append(middle.time_s)
            cameras.append(middle.camera)
            spots.append(_spots(middle, recent[0] if recent[0] is not middle else view, view))
    found = np.reshape(spots, (-1, MAX_SPOTS, 4))
    return Spots(np.array(times_s), np.reshape(cameras, (-1, 3, 3)), found[..., :3], found[..., 3])


def _views(video: Video, start_s: float, end_s: float, step_s: float) -> Iterator[_View]:
    camera, last, due_s = np.eye(3), None, start_s
    for frame in video.frames(start_s, end_s):
        if frame.time_s < due_s:
            continue
        due_s = frame.time_s + step_s
        image = frame.rgb(LINES)[: round(TOP * LINES)]
        grey = cv2.pyrDown(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))
        camera = camera if last is None else _camera_move(last, grey) @ camera
        last = grey
        yield _View(frame.time_s, camera, cv2.transform(image, _ORANGE))


def _camera_move(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Pan and zoom between two half-size frames, in full-size pixels. None at a cut."""
    corners = cv2.goodFeaturesToTrack(before, 80, 0.01, 12)
    if corners is None or len(corners) < 8:
        return np.eye(3)
    moved, _, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy(), winSize=(11, 11))
    move, agree = cv2.estimateAffinePartial2D(2 * corners, 2 * moved, ransacReprojThreshold=1.4)
    if move is None or agree.mean() < 0.2 or not 0.8 < np.linalg.det(move[:, :2]) < 1.25:
        return np.eye(3)
    return np.vstack([move, [0, 0, 1]])


def _spots(view: _View, before: _View, after: _View) -> np.ndarray:
    def behind(other: _View) -> np.ndarray:
        move = view.camera @ np.linalg.inv(other.camera)
        size = view.orange.shape[::-1]
        return cv2.warpAffine(other.orange, move[:2], size, borderMode=cv2.BORDER_REPLICATE)

    graphics = np.minimum(before.orange, after.orange)  # they stay while the camera moves
    background = np.maximum(np.maximum(behind(before), behind(after)), graphics)
    moving = cv2.subtract(view.orange, background).astype(np.float32)
    blobs = cv2.GaussianBlur(moving, (9, 9), 2)
    # An arm goes on into the ring around it, and a player moves among other things that move.
    alone = (blobs - 0.7 * cv2.dilate(blobs, _RING)) / (4 + 2 * cv2.blur(moving, (61, 61)))
    peaks = (alone >= cv2.dilate(alone, np.ones((7, 7), np.uint8))) & (alone > 0.2)
    ys, xs = np.divmod(np.flatnonzero(peaks), peaks.shape[1])
    height = np.clip((TOP - ys / LINES) / (TOP - ABOVE_HEADS), 0, 1)
    weights = height * alone[ys, xs] / (alone[ys, xs] + 0.7)
    best = np.argsort(-weights)[:MAX_SPOTS]
    spots = np.zeros((MAX_SPOTS, 4))
    spots[: len(best)] = np.c_[xs, ys, np.ones(len(xs)), weights][best]
    return spots
