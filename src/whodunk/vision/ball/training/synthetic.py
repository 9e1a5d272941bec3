"""Drawn balls of any colour, pasted in flight. A still one would teach that logos are balls."""

from collections.abc import Sequence

import cv2
import numpy as np


def paste_ball(
    images: Sequence[np.ndarray], centre: np.ndarray, radius: float, random: np.random.Generator
) -> None:
    """Paint one ball on three consecutive images. It is at `centre` in the middle one."""
    side = max(4, round(2 * radius))
    sprite = cv2.resize(_sprite(random), (side, side), interpolation=cv2.INTER_AREA)
    angle = random.uniform(0, 2 * np.pi)
    velocity = radius * random.uniform(1, 6) * np.array([np.cos(angle), np.sin(angle)])
    fall, shutter, blur = random.uniform([0, 0, 0.4], [0.18 * radius, 0.18, 1])
    for image, step in zip(images, (-1, 0, 1), strict=True):
        corner = centre - side / 2 + step * velocity + [0, fall * step**2]
        moments = (np.c_[np.eye(2), corner + share * shutter * velocity] for share in (-1, 0, 1))
        smear = np.mean([cv2.warpAffine(sprite, m, image.shape[1::-1]) for m in moments], axis=0)
        layer = cv2.GaussianBlur(smear, (3, 3), blur)
        image[:] = np.clip(image * (1 - layer[..., 3:]) + layer[..., :3], 0, 255)


def _sprite(random: np.random.Generator) -> np.ndarray:
    """A shaded sphere with three seams, as RGB times alpha, and alpha."""
    y, x = (np.indices((32, 32)) - 15.5) / 15.5
    z = np.sqrt(np.clip(1 - x**2 - y**2, 0, 1))
    orange, any_colour = ([2, 110, 90], [14, 220, 220]), ([0, 0, 60], [180, 230, 250])
    hsv = random.uniform(*(orange if random.random() < 0.75 else any_colour)).astype(np.uint8)
    colour = cv2.cvtColor(hsv[None, None], cv2.COLOR_HSV2RGB).astype(float)
    normals = random.normal(size=(3, 3))
    across = np.abs(np.dstack([x, y, z]) @ (normals / np.linalg.norm(normals, axis=0)))
    seams = (across < random.uniform(0.04, 0.13, 3)).any(-1, keepdims=True)
    image = np.where(seams, [220, 200, 170] if random.random() < 0.3 else 0.55 * colour, colour)
    image *= (1 - random.uniform(0.1, 0.45) * (y + 0.5) + 0.15 * (z - 0.7))[..., None]
    alpha = np.clip(15 * (1 - np.hypot(x, y)), 0, 1)[..., None]
    return np.dstack([image * alpha, alpha]).astype(np.float32)
