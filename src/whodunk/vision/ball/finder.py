"""The places in a frame that look like the ball."""

from pathlib import Path

import cv2
import numpy as np
import torch

from whodunk.core.hardware import autocast, device
from whodunk.vision.ball.network import STRIDE, BallNetwork, aligned, motion_stack
from whodunk.vision.frames import SampledFrame
from whodunk.vision.layers import fold_norms
from whodunk.vision.observations import MAX_BALLS
from whodunk.vision.weightfile import load_network

SHIPPED_FILE = Path(__file__).with_name("ball.safetensors")


class BallFinder:
    def __init__(self, network: BallNetwork) -> None:
        fold_norms(network)
        self.network = network.to(device(), memory_format=torch.channels_last)  # type: ignore[call-overload]

    @torch.inference_mode()
    def __call__(
        self, before: SampledFrame, frame: SampledFrame, after: SampledFrame
    ) -> np.ndarray:
        """[MAX_BALLS, 3]: x and y in the frame's image, and a score. The best comes first."""
        size = frame.image.shape[1], frame.image.shape[0]
        first, last = (
            aligned(other.image, frame.camera @ np.linalg.inv(other.camera), size)
            for other in (before, after)
        )
        stack = torch.from_numpy(motion_stack(first, frame.image, last)).to(device())
        with autocast():
            return _peaks(self.network(stack[None])[0].sigmoid().cpu().numpy())


def load_ball_finder(path: str | Path = SHIPPED_FILE) -> BallFinder:
    return BallFinder(load_network(path, "ball finder", BallNetwork()))


def _peaks(heatmap: np.ndarray) -> np.ndarray:
    """Local maxima, each moved to the centroid of its 3 x 3 cells."""
    rows, columns = np.nonzero(heatmap >= cv2.dilate(heatmap, np.ones((5, 5), np.uint8)))
    best = np.argsort(-heatmap[rows, columns], kind="stable")[:MAX_BALLS]
    rows, columns, steps = rows[best], columns[best], np.arange(3)
    cells = np.pad(heatmap, 1)[rows[:, None, None] + steps[:, None], columns[:, None, None] + steps]
    weights = cells.astype(float) ** 2 + 1e-30
    shifts = np.c_[weights.sum(1) @ (steps - 1), weights.sum(2) @ (steps - 1)]
    places = STRIDE * (np.c_[columns, rows] + shifts / weights.sum((1, 2))[:, None]) + 0.5
    return np.pad(np.c_[places, heatmap[rows, columns]], [(0, MAX_BALLS - len(best)), (0, 0)])
