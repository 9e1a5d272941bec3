"""One feature vector a tube: the network's output, averaged over frames and normalised."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torchvision.ops import roi_align

from whodunk.core.boxes import sizes
from whodunk.core.hardware import autocast
from whodunk.pmil.sgd import unit
from whodunk.tubes.feature_settings import TubeFeatures
from whodunk.tubes.prior import outline_fit
from whodunk.tubes.tube import Tubes
from whodunk.vision.backbones import Backbone
from whodunk.vision.frames import MAX_ASPECT

Pictures = Callable[[int], np.ndarray]  # a frame's number to its RGB picture

CROPS_PER_BATCH = 8
TUBES_PER_BATCH = 512
REGION_CELLS = 7  # the side of what VGG16's fc6 reads


class Description(NamedTuple):
    features: np.ndarray  # [tubes, backbone.dim], unit vectors; twice as wide with the scene's
    activation: np.ndarray  # [tubes], how well each outlines where the network responds most


@torch.inference_mode()
def describe_tubes(
    backbone: Backbone, pictures: Pictures, tubes: Tubes, settings: TubeFeatures
) -> Description:
    boxes = tubes.boxes + settings.context * sizes(tubes.boxes).max(-1)[..., None] * [-1, -1, 1, 1]
    boxes[..., 2:] = np.maximum(boxes[..., 2:], boxes[..., :2] + 1)
    frames = spread(np.arange(tubes.frame_count), settings.frames)
    with autocast():
        maps, extent = _feature_maps(backbone, pictures, frames, settings.size)
        if settings.crops:
            features = _from_crops(backbone, pictures, boxes, tubes.present, settings)
        else:
            features = _from_maps(
                backbone, maps, *_at_frames(boxes / extent, tubes.present, frames)
            )
        parts = [features]
        if settings.scene:
            wholes = (scaled_to_cells(pictures(f), settings.size, backbone.stride) for f in frames)
            scene = torch.cat([backbone(whole) for whole in wholes]).float().mean(0)
            parts.append(scene.expand_as(features))
    joined = np.hstack([unit(part.float().cpu().numpy()) for part in parts])
    energy = maps.square().sum(1).cpu().numpy()
    return Description(joined, outline_fit(energy, tubes.boxes[:, frames] / extent))


def spread(frames: np.ndarray, count: int | None) -> np.ndarray:
    """The middles of `count` equal stretches of the frames, or all of them."""
    count = min(count or len(frames), len(frames))
    return frames[((np.arange(count) + 0.5) * len(frames) / count).astype(int)]


def scaled_to_cells(picture: np.ndarray, size: int, stride: int) -> Tensor:
    """A batch of the one picture, in whole cells of a map, with a shorter side near `size`."""
    extent = np.array(picture.shape[1::-1])
    cells = np.round(np.minimum(extent / extent.min(), MAX_ASPECT) * size / stride)
    return _tensor(_resize(picture, *cells * stride))


def _from_crops(
    backbone: Backbone,
    pictures: Pictures,
    boxes: np.ndarray,
    present: np.ndarray,
    settings: TubeFeatures,
) -> Tensor:
    sampled = np.zeros_like(present)
    for tube, frames in enumerate(present):
        sampled[tube, spread(np.flatnonzero(frames), settings.frames)] = True

    def crops() -> Iterator[tuple[int, np.ndarray]]:
        for frame in np.flatnonzero(sampled.any(0)).tolist():
            picture = pictures(frame)
            for tube in np.flatnonzero(sampled[:, frame]):
                yield int(tube), _crop(picture, boxes[tube, frame], settings.size)

    total, waiting = torch.zeros(len(boxes), backbone.dim), crops()
    while batch := list(itertools.islice(waiting, CROPS_PER_BATCH)):
        owners, images = zip(*batch, strict=True)
        total.index_add_(0, torch.tensor(owners), backbone(_tensor(*images)).float().cpu())
    return total


def _feature_maps(
    backbone: Backbone, pictures: Pictures, frames: np.ndarray, size: int
) -> tuple[Tensor, np.ndarray]:
    """The frames' maps [T, C, H, W], and the (width, height, width, height) of the pictures."""
    maps = []
    for picture in map(pictures, frames):
        extent = np.array(picture.shape[1::-1])
        maps.append(backbone.feature_map(scaled_to_cells(picture, size, backbone.stride)))
    return torch.cat(maps).float(), np.tile(extent, 2)


def _from_maps(backbone: Backbone, maps: Tensor, boxes: np.ndarray, shares: np.ndarray) -> Tensor:
    """Regions are averaged before the head, which then runs once a tube and not once a box."""
    corners = torch.from_numpy(boxes * np.tile(maps.shape[:1:-1], 2)).to(maps)
    weights = torch.from_numpy(shares).to(maps)[..., None, None, None]
    features = []
    for batch in torch.arange(len(boxes)).split(TUBES_PER_BATCH):
        regions = maps.new_zeros(len(batch), maps.shape[1], REGION_CELLS, REGION_CELLS)
        for column, cells in enumerate(maps.split(1)):
            pooled = roi_align(cells, [corners[batch, column]], REGION_CELLS, aligned=True)
            regions.addcmul_(pooled, weights[batch, column])
        features.append(backbone.head(regions))
    return torch.cat(features)


def _at_frames(
    boxes: np.ndarray, present: np.ndarray, frames: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each tube's box at each sampled frame, and that frame's share in its average.

    A tube that falls between the sampled frames lends its nearest box to the nearest of them.
    """
    gaps = np.abs(np.arange(present.shape[1]) - frames[:, None])
    nearest = np.stack([np.where(present, gap, np.inf).argmin(1) for gap in gaps], axis=1)
    distance = np.abs(nearest - frames)
    used = distance == distance.min(1, keepdims=True)
    return boxes[np.arange(len(boxes))[:, None], nearest], used / used.sum(1, keepdims=True)


def _crop(picture: np.ndarray, box: np.ndarray, size: int) -> np.ndarray:
    limit = np.array(picture.shape[1::-1])
    left, top = start = np.clip(np.round(box[:2]).astype(int), 0, limit - 1)
    right, bottom = np.clip(np.round(box[2:]).astype(int), start + 1, limit)
    return _resize(picture[top:bottom, left:right], size, size)


def _resize(picture: np.ndarray, width: int, height: int) -> np.ndarray:
    shrinks = width <= picture.shape[1] and height <= picture.shape[0]
    method = cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
    return cv2.resize(picture, (int(width), int(height)), interpolation=method)


def _tensor(*pictures: np.ndarray) -> Tensor:
    return torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2)
