"""Training patches: round the ball, round what was mistaken for it, and with a drawn ball."""

from collections.abc import Sequence

import cv2
import numpy as np
from torch.utils.data import Dataset

from whodunk.core.boxes import transform
from whodunk.io.images import decode, encode
from whodunk.vision.ball.motion import STRIDE, aligned, motion_stack
from whodunk.vision.ball.training.footage import MarkedVideo
from whodunk.vision.ball.training.synthetic import paste_ball
from whodunk.vision.frames import SampledFrame

SIDE = 96
SPREAD = 3.0  # of a target's Gaussian, in pixels
PASTED = 0.12  # share of the patches without the ball that get a drawn one
CELLS = STRIDE * np.indices((SIDE // STRIDE,) * 2)[::-1].transpose(1, 2, 0) + 0.5
LABEL = np.dtype(
    [("video", int), ("frame", int), ("ball", float, 2), ("weight", float), ("hard", float, (4, 2))]
)


class Patches(Dataset):
    """A sample is six motion stacks from one labelled frame, and their target heatmaps."""

    def __init__(self, videos: Sequence[MarkedVideo], labels: np.ndarray, seed: int) -> None:
        self.videos, self.labels, self.seed = videos, labels, seed
        self.shares = labels["weight"] / labels["weight"].sum()

    def __getitem__(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        random = np.random.default_rng([self.seed, index])
        label = self.labels[random.choice(len(self.labels), p=self.shares)]
        frames = self.videos[label["video"]].around(
            label["frame"], random.choice([1, 2, 2, 2, 3, 4])
        )
        frames = frames[::-1] if random.random() < 0.3 else frames
        anywhere = random.random((4, 2)) * frames[1].image.shape[1::-1]
        is_hard = (random.random(4) < [0.85, 0.85, 0.85, 0])[:, None] & np.isfinite(label["hard"])
        others = np.where(is_hard, random.permutation(label["hard"]), anywhere)
        patches = [_patch(frames, label["ball"], label["ball"], 0, random) for _ in range(2)]
        patches += [_patch(frames, place, label["ball"], PASTED, random) for place in others]
        stacks, targets = zip(*patches, strict=True)
        return np.stack(stacks), np.stack(targets)


def _patch(
    frames: Sequence[SampledFrame],
    place: np.ndarray,
    ball: np.ndarray,
    pasted: float,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    zoom = np.exp(random.uniform(-0.35, 0.4)) if random.random() < 0.9 else random.uniform(1.5, 3)
    stretch = random.choice([-1, 1]) * np.exp(random.uniform(-0.2, 0.1))
    view = np.eye(3)
    view[:2, :2] = cv2.getRotationMatrix2D((0, 0), random.normal(0, 6), zoom)[:, :2] * [stretch, 1]
    view[:2, 2] = random.uniform(22, SIDE - 22, 2) - view[:2, :2] @ place
    to_view = view @ frames[1].camera
    images = [aligned(f.image, to_view @ np.linalg.inv(f.camera), (SIDE, SIDE)) for f in frames]
    target = _gaussian(transform(ball, view), zoom)
    if random.random() < pasted:
        centre, radius = random.uniform(8, SIDE - 8, 2), zoom * random.uniform(3.5, 7.5)
        paste_ball(images, centre, radius, random)
        target = np.maximum(target, _gaussian(centre, radius / 5))
    return motion_stack(*np.hsplit(_jitter(np.hstack(images), random), 3)), target


def _gaussian(centre: np.ndarray, zoom: float) -> np.ndarray:
    distance = np.square(CELLS - centre).sum(-1) / (SPREAD * max(zoom, 1)) ** 2
    return np.exp(-distance / 2).astype(np.float32)


def _jitter(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Other lights and codecs. One patch in ten gets any hue, for balls of other colours."""
    levels = np.arange(256.0)
    hue = levels + (random.integers(180) if random.random() < 0.1 else random.normal(0, 3))
    value = 255 * (levels / 255) ** np.exp(random.normal(0, 0.25)) * random.uniform(0.75, 1.2)
    table = np.dstack([hue.round() % 180, levels * random.uniform(0.5, 1.4), value])
    shifted = cv2.LUT(cv2.cvtColor(image, cv2.COLOR_RGB2HSV), table.clip(0, 255).astype(np.uint8))
    image = cv2.cvtColor(shifted, cv2.COLOR_HSV2RGB)
    if random.random() < 0.3:
        scale = random.uniform(0.45, 0.9)
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return cv2.resize(decode(encode(small, int(random.integers(35, 90)))), image.shape[1::-1])
    return image
