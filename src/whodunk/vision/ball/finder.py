"""The places in a frame that look like the ball."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from whodunk.vision.ball.motion import STRIDE, aligned, motion_stack
from whodunk.vision.frames import SampledFrame
from whodunk.vision.observations import MAX_BALLS
from whodunk.vision.runtime import Run, has_gpu, in_openvino, in_torch

SHIPPED_FILE = Path(__file__).with_name("ball.safetensors")
GRAPH_FILE = Path(__file__).with_name("ball.onnx")


@dataclass(frozen=True)
class BallFinder:
    run: Run  # of a `BallNetwork`

    def __call__(
        self, before: SampledFrame, frame: SampledFrame, after: SampledFrame
    ) -> np.ndarray:
        """[MAX_BALLS, 3]: x and y in the frame's image, and a score. The best comes first."""
        size = frame.image.shape[1], frame.image.shape[0]
        first, last = (
            aligned(other.image, frame.camera @ np.linalg.inv(other.camera), size)
            for other in (before, after)
        )
        (logits,) = self.run(motion_stack(first, frame.image, last)[None])
        return _peaks(1 / (1 + np.exp(np.minimum(-logits[0], 50))))


def load_ball_finder(path: str | Path = SHIPPED_FILE) -> BallFinder:
    if not has_gpu():
        return BallFinder(in_openvino(GRAPH_FILE, path, "ball finder"))
    from whodunk.vision.ball.network import BallNetwork
    from whodunk.vision.weightfile import load_network

    return BallFinder(in_torch(load_network(path, "ball finder", BallNetwork())))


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
