"""The part of a grounding model at work that needs torch: from one clip's features to log-odds."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch

from whodunk.core.hardware import device
from whodunk.grounding.features.cues import no_embeddings
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.grounding.model import GroundingModel

if TYPE_CHECKING:
    from whodunk.grounding.features.encoder import Encoder


class Scorer:
    def __init__(self, path: str | Path, features: FeatureSettings) -> None:
        self.model = GroundingModel.load(path)
        self.encoder = _load_encoder(features, self.model) if self.model.inputs.dims[0] else None

    @torch.inference_mode()
    def __call__(
        self, images: list[np.ndarray], boxes: np.ndarray, mask: np.ndarray, cues: np.ndarray
    ) -> np.ndarray:
        """[1, T, K, actions], by the model's last run."""
        embedded = self.encoder.embed(images, boxes, mask) if self.encoder else no_embeddings(mask)
        arrays = *embedded.values(), cues, mask
        people, _ = self.model.inputs(
            *(torch.from_numpy(a[None, None]).to(device()) for a in arrays)
        )
        return self.model.log_odds(people)[-1].cpu().numpy()


def _load_encoder(features: FeatureSettings, model: GroundingModel) -> "Encoder":
    from whodunk.grounding.features.encoder import Encoder  # torchvision takes seconds to import
    from whodunk.vision.backbones import load_backbone

    assert features.backbone
    encoder = Encoder(
        load_backbone(features.backbone, features.int8 and not model.networks), features
    )
    if model.networks:
        encoder = encoder.separate()
        encoder.load_state_dict(model.networks)
    return encoder
