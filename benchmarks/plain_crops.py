"""The usual way to feed crops to a network: Pillow in a Dataset, behind a DataLoader."""

import io
import os
from pathlib import Path

import h5py
import numpy as np
import torch
from PIL import Image
from torchvision.transforms import v2

BILINEAR = Image.Resampling.BILINEAR
NORMALISE = v2.Compose(
    [
        v2.ToDtype(torch.float32, scale=True),
        v2.Normalize((0.485, 0.456, 0.406), (0.229, 0.224, 0.225)),
    ]
)


class Crops(torch.utils.data.Dataset):
    """A clip's crops, and its whole frames."""

    def __init__(self, frames: Path, candidates: Path, crop_px, frame_px, context: float) -> None:
        self.frames, self.crop_px, self.frame_px = frames, crop_px, frame_px
        with h5py.File(candidates, locking=False) as file:
            boxes, self.mask = file["boxes"][()], file["mask"][()]
        self.boxes = boxes + context * (boxes[..., 3:] - boxes[..., 1:2]) * [-1, -1, 1, 1]

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, clip: int) -> tuple[torch.Tensor, torch.Tensor]:
        with h5py.File(self.frames, locking=False) as file:
            images = [Image.open(io.BytesIO(data)) for data in file["jpeg"][clip]]
        crops = [
            _crop(image, box, self.crop_px)
            for image, boxes, mask in zip(images, self.boxes[clip], self.mask[clip], strict=True)
            for box in boxes[mask]
        ]
        return _stack(crops), _stack([i.resize(self.frame_px[::-1], BILINEAR) for i in images])


def loader(dataset: Crops, **options) -> torch.utils.data.DataLoader:
    """Four workers feed a GPU. Without one, they would only take cores from the network."""
    workers = min(4, os.cpu_count()) if torch.cuda.is_available() else 0
    return torch.utils.data.DataLoader(dataset, num_workers=workers, **options)


def in_bands(tokens: torch.Tensor, crop_px, bands: int) -> torch.Tensor:
    """DINOv2's patch tokens, pooled in horizontal bands."""
    maps = tokens[:, 1:].mT.unflatten(2, [side // 14 for side in crop_px])
    return torch.nn.functional.adaptive_avg_pool2d(maps, (bands, 1)).flatten(1)


def _crop(image: Image.Image, box: np.ndarray, size) -> Image.Image:
    """`crop` alone would round the corners, and `resize` alone refuses a box past the edge."""
    whole = np.floor(box) + np.array([-2, -2, 3, 3])
    return image.crop(tuple(whole)).resize(size[::-1], BILINEAR, tuple(box - np.tile(whole[:2], 2)))


def _stack(images: list[Image.Image]) -> torch.Tensor:
    return NORMALISE(torch.stack([v2.functional.pil_to_tensor(image) for image in images]))
