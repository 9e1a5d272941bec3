"""The embed stage: a pretrained network's vector for each candidate, and for each whole frame."""

from pathlib import Path

import numpy as np

from whodunk.core.parallel import side_by_side
from whodunk.core.progress import progress
from whodunk.grounding.features.encoder import Encoder
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.grounding.framefile import read_clips
from whodunk.io import store
from whodunk.vision.backbones import load_backbone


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
    embedded = side_by_side(lambda one: encoder.embed(one[0].images, *one[1:]), inputs, len(mask))
    with store.create(path, "embeddings", recorded) as file:
        file.create_dataset("appearance", (*mask.shape, encoder.dim), np.float16)
        file.create_dataset("scene", (*mask.shape[:2], encoder.backbone.dim), np.float16)
        for row, arrays in enumerate(progress(embedded, len(mask), "clips embedded")):
            for name, values in arrays.items():
                file[name][row] = values
