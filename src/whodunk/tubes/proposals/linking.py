"""Linking detections on a few images into tracks, along the optical flow."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from whodunk.core.boxes import centres, iou, sizes

MIN_LINK_IOU = 0.2
MAX_MISSED = 3  # detection images in a row on which a track may go unseen
SAME_PERSON_IOU = 0.6
_PROBES = np.mgrid[-2:3, -2:3].reshape(2, -1).T / 8  # in the middle of a box, by its size


@dataclass(frozen=True)
class Track:
    boxes: np.ndarray  # [T, 4] on every image, carried by the flow beyond its detections
    first: int  # the images of its first and last detection
    last: int
    value: float  # the sum of its scores and of the IoU of its links


def link(
    times: np.ndarray, boxes: np.ndarray, scores: np.ndarray, flow: np.ndarray
) -> Iterator[Track]:
    """Tracks, best first, through `boxes [D, 4]` seen on the images `times [D]`, in order."""
    paths = _carry_through(times, boxes, flow)
    still = iou(boxes[:, None], boxes)
    carried = iou(paths[:, times], boxes)
    # The camera often follows an actor whose motion is too fast for the flow.
    overlap = np.maximum((carried + carried.T) / 2, still)
    _, turn = np.unique(times, return_inverse=True)
    apart = turn - turn[:, None]
    allowed = (apart > 0) & (apart <= MAX_MISSED + 1) & (overlap > MIN_LINK_IOU)
    gains = np.where(allowed, overlap, -np.inf)
    repeats = (apart == 0) & (still > SAME_PERSON_IOU) | np.eye(len(boxes), dtype=bool)

    rewards = scores.astype(float)
    while np.isfinite(rewards).any():
        chain, value = _best_chain(rewards, gains, turn)
        rewards[repeats[chain].any(axis=0)] = -np.inf
        yield Track(_join(paths[chain], times[chain]), times[chain[0]], times[chain[-1]], value)


def _carry_through(times: np.ndarray, boxes: np.ndarray, flow: np.ndarray) -> np.ndarray:
    """[D, T, 4]: where the flow takes each detection, forwards and backwards."""
    paths = boxes[:, None].repeat(len(flow), axis=1)
    for t in range(1, len(flow)):
        earlier = paths[times < t, t - 1]
        paths[times < t, t] = earlier + _shift(earlier, flow[t - 1])
    for t in reversed(range(len(flow) - 1)):
        later = paths[times > t, t + 1]
        paths[times > t, t] = later - _shift(later - _shift(later, flow[t]), flow[t])
    return paths


def _shift(boxes: np.ndarray, flow: np.ndarray) -> np.ndarray:
    height, width, _ = flow.shape
    points = centres(boxes)[:, None] + _PROBES * sizes(boxes)[:, None]
    x, y = np.moveaxis(points.clip(0, (width - 1, height - 1)).astype(int), -1, 0)
    return np.tile(np.median(flow[y, x], axis=1), 2)


def _best_chain(
    rewards: np.ndarray, gains: np.ndarray, turn: np.ndarray
) -> tuple[list[int], float]:
    """Viterbi's best path, free to start and end at any detection."""
    value, previous = rewards.copy(), np.full(len(rewards), -1)
    for now in range(1, turn[-1] + 1):
        here = np.flatnonzero(turn == now)
        arriving = value[:, None] + gains[:, here]
        best = arriving.max(axis=0)
        value[here] += best.clip(0)
        previous[here] = np.where(best > 0, arriving.argmax(axis=0), -1)
    chain = [int(value.argmax())]
    while previous[chain[-1]] >= 0:
        chain.append(previous[chain[-1]])
    return chain[::-1], value.max()


def _join(paths: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Between two detections, fade from the path of one to the path of the next."""
    weights = [np.interp(range(paths.shape[1]), times, own) for own in np.eye(len(times))]
    return np.einsum("dt,dtc->tc", weights, paths).astype(np.float32)
