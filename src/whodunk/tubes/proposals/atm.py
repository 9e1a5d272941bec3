"""ATM: tubelets from motion (Jain et al., CVPR 2014)."""

from collections.abc import Iterator

import cv2
import numpy as np

from whodunk.tubes.motion import STILL_PX, independent_motion, optical_flow, speed, to_grey
from whodunk.tubes.proposals.graph import merge_greedily
from whodunk.tubes.proposals.supervoxels import Supervoxels, find_supervoxels, to_lab

TOLERANCE = 200
MIN_AREA_PX = 30  # of a supervoxel, on average over all images
BINS = {"motion": 16, "colour": 24, "texture": 8}
# Each is one round of merging, by the sum of these similarities.
STRATEGIES = (
    {"motion"},
    {"fill"},
    {"size", "fill"},
    {"motion", "colour"},
    {"colour", "fill"},
    {"motion", "size", "fill"},
    {"colour", "texture", "size", "fill"},
    {"motion", "colour", "texture", "size", "fill"},
)


def atm_candidates(images: np.ndarray) -> np.ndarray:
    """Boxes [N, T, 4] of the supervoxels of the video and of its motion, and of all merges."""
    flow = optical_flow(images)
    cues = {"motion": motion_map(flow), "colour": to_lab(images), "texture": _texture(images)}
    tubes: list[np.ndarray] = []
    for volume in (cues["colour"], cues["motion"]):
        voxels = find_supervoxels(volume, flow, TOLERANCE, MIN_AREA_PX * len(images))
        tubes += [voxels.boxes, *_merge(voxels, cues)]
    return np.concatenate(tubes)


def motion_map(flow: np.ndarray) -> np.ndarray:
    """[T, H, W, 1], from 0 where the camera explains a pixel's motion to 255 where it cannot."""
    error = speed(independent_motion(flow))
    noise = 3 * np.median(error[:, ::4, ::4], axis=(1, 2), keepdims=True) + STILL_PX
    evidence = (255 * error**2 / (error**2 + noise**2)).astype(np.uint8)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
    return np.stack([cv2.morphologyEx(m, cv2.MORPH_CLOSE, disc) for m in evidence])[..., None]


def _texture(images: np.ndarray) -> np.ndarray:
    """[T, H, W, 4], the strength of the grey gradient in four directions."""
    gradients = map(cv2.spatialGradient, to_grey(images))
    return np.stack([cv2.convertScaleAbs(cv2.merge([x, y, x + y, x - y])) for x, y in gradients])


def _merge(voxels: Supervoxels, cues: dict[str, np.ndarray]) -> Iterator[np.ndarray]:
    counts = {cue: voxels.histogram(values, BINS[cue]) for cue, values in cues.items()}
    shares = np.hstack([count / count.sum(axis=1, keepdims=True) for count in counts.values()])
    cue_of_bin = np.repeat(list(counts), [count.shape[1] for count in counts.values()])
    for strategy in STRATEGIES:
        yield merge_greedily(
            voxels.neighbours,
            shares.compress(np.isin(cue_of_bin, list(strategy)), axis=1),
            voxels.sizes,
            voxels.boxes,
            ("size" in strategy) / voxels.labels.size,
            ("fill" in strategy) / voxels.labels.size,
        )
