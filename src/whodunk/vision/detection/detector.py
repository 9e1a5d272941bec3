"""What all detectors share: pictures of any size in, boxes in those pictures' pixels out."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor, nn
from torchvision.ops import nms
from torchvision.transforms.v2.functional import normalize, resize

from whodunk.core.boxes import clip_to, sizes
from whodunk.core.hardware import autocast, device
from whodunk.vision.detection.kinds import BASKET, PLAYER

MIN_SCORE = 0.02
WIDEST = 4  # times the height: a strip of a picture must not be blown up without bound
GPU_BATCH = 32
SAME_PERSON_IOU = 0.7  # for non-maximum suppression; players in a tangle overlap nearly as much
MIN_CANDIDATE_SCORE = 0.1

Found = tuple[Tensor, Tensor, Tensor]  # boxes [B, N, 4], scores [B, N], and kinds [B, N]


@dataclass(frozen=True)
class Detections:
    """One image's people and rims, each best first."""

    boxes: np.ndarray  # [N, 4]
    scores: np.ndarray  # [N]
    rims: np.ndarray = field(default_factory=lambda: np.zeros((0, 5)))  # corners and score

    def best(self, count: int) -> "Detections":
        """At most `count` people, and none that is very faint."""
        kept = np.flatnonzero(self.scores > MIN_CANDIDATE_SCORE)[:count]
        return Detections(self.boxes[kept], self.scores[kept], self.rims)


class Detector:
    """Runs a network that turns RGB in 0-255, shaped [B, 3, H, W], into `Found`."""

    def __init__(self, network: nn.Module, height: int) -> None:
        self.network = network.to(device(), memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
        self.height = height

    def __call__(self, images: Sequence[np.ndarray]) -> list[Detections]:
        # On a CPU one picture at a time stays in the cache, and is quicker than a batch.
        most = GPU_BATCH if device().type == "cuda" else 1
        found = []
        for _, run in itertools.groupby(images, key=np.shape):
            alike = list(run)
            for first in range(0, len(alike), most):
                found += self._detect(alike[first : first + most])
        return found

    @torch.inference_mode()
    def _detect(self, images: list[np.ndarray]) -> list[Detections]:
        height, width = images[0].shape[:2]
        batch = scaled_batch(images, self.height)
        with autocast():
            boxes, scores, kinds = (part.float().cpu().numpy() for part in self.network(batch))
        scale = np.array([width / batch.shape[3], height / batch.shape[2]] * 2, np.float32)
        boxes = clip_to(boxes * scale, width, height)
        return [_sort_out(*one) for one in zip(boxes, scores, kinds, strict=True)]


def scaled_batch(images: Sequence[np.ndarray], height_px: int) -> Tensor:
    """Images of one size as [B, 3, height_px, W] on the device, where they are scaled."""
    height, width = images[0].shape[:2]
    scale = min(height_px / height, WIDEST * height_px / width)
    size = [max(32, round(side * scale)) for side in (height, width)]
    plain = (np.require(image, requirements=["C", "W"]) for image in images)
    batch = torch.stack([torch.from_numpy(image).to(device()) for image in plain])
    return resize(batch.permute(0, 3, 1, 2), size).float()


def standardise(images: Tensor) -> Tensor:
    """RGB in 0-255 as networks that began on ImageNet expect it."""
    scaled = normalize(images, [123.675, 116.28, 103.53], [58.395, 57.12, 57.375])
    return scaled.contiguous(memory_format=torch.channels_last)


def _sort_out(boxes: np.ndarray, scores: np.ndarray, kinds: np.ndarray) -> Detections:
    order = np.argsort(-scores, kind="stable")
    order = order[(scores[order] >= MIN_SCORE) & (sizes(boxes[order]).min(1) >= 1)]
    players, rims = (order[kinds[order] == kind] for kind in (PLAYER, BASKET))
    kept = nms(torch.from_numpy(boxes[players]), torch.from_numpy(scores[players]), SAME_PERSON_IOU)
    players = players[kept.numpy()]
    return Detections(boxes[players], scores[players], np.column_stack([boxes, scores])[rims])
