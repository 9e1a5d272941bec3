"""The embed stage: a pretrained network's vector for each candidate, and for each whole frame."""

from pathlib import Path

import numpy as np
import torch

from whodunk.core.hardware import device
from whodunk.core.parallel import side_by_side
from whodunk.core.progress import progress
from whodunk.grounding.features.encoder import Encoder, as_images
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.grounding.framefile import ClipFrames, read_clips
from whodunk.io import store
from whodunk.vision.backbones import load_backbone


@torch.inference_mode()
def embed_clip(
    encoder: Encoder, clip: ClipFrames, boxes: np.ndarray, mask: np.ndarray
) -> dict[str, np.ndarray]:
    """`appearance` [T, K, D] and `scene` [T, D']."""
    corners, shown = (
        torch.tensor(boxes, device=device()).float(),
        torch.tensor(mask, device=device()),
    )
    crops, thumbnails = [], []
    for t, picture in enumerate(clip.images):  # one at a time: a 4K frame is 100 MB as floats
        image = as_images([picture])
        crops.append(encoder.crops(image, corners[t : t + 1], shown[t : t + 1]))
        thumbnails.append(encoder.thumbnails(image))
    return {
        "appearance": encoder.describe(torch.cat(crops), shown).half().cpu().numpy(),
        "scene": encoder.describe_frames(torch.cat(thumbnails)).half().cpu().numpy(),
    }


def embed_clips(
    frames_path: str | Path,
    candidates_path: str | Path,
    settings: FeatureSettings,
    path: str | Path,
) -> None:
    assert settings.backbone
    encoder = Encoder(load_backbone(settings.backbone, settings.int8), settings)
    with store.read(candidates_path, "candidates") as found:
        boxes, mask = found["boxes"][()], found["mask"][()]
    recorded = {"features": settings.model_dump() | {"crop_px": encoder.crop_px}}
    inputs = zip(read_clips(frames_path), boxes, mask, strict=True)
    embedded = side_by_side(lambda one: embed_clip(encoder, *one), inputs, len(mask))
    with store.create(path, "embeddings", recorded) as file:
        file.create_dataset("appearance", (*mask.shape, encoder.dim), np.float16)
        file.create_dataset("scene", (*mask.shape[:2], encoder.backbone.dim), np.float16)
        for row, arrays in enumerate(progress(embedded, len(mask), "clips embedded")):
            for name, values in arrays.items():
                file[name][row] = values
