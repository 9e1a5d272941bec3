"""DETR (Carion et al., 2020), which finds people of any kind: players, referees and the crowd."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torchvision.ops import box_convert

from whodunk.errors import UserError
from whodunk.vision.detection.kinds import PLAYER, kind_of
from whodunk.vision.layers import Found, standardise


class Detr(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.model = _load(folder)
        names = self.model.config.id2label
        self.kinds = {i: kind for i, name in names.items() if (kind := kind_of(name)) is not None}
        if PLAYER not in self.kinds.values():
            raise UserError(f"{folder} has no class 'person' or 'player'. Choose another model.")

    def forward(self, images: Tensor) -> Found:
        boxes, probabilities, _ = self.queries(images)
        scores = probabilities[..., list(self.kinds)].transpose(1, 2).flatten(1)
        kinds = torch.tensor(list(self.kinds.values())).repeat_interleave(boxes.shape[1])
        return boxes.repeat(1, len(self.kinds), 1), scores, kinds.expand_as(scores)

    def queries(self, images: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Each query's box, chance of each class, and embedding."""
        embeddings = self.model.model(standardise(images)).last_hidden_state.float()
        with torch.autocast(images.device.type, enabled=False):  # bf16 would round to 4 pixels
            probabilities = self.model.class_labels_classifier(embeddings).softmax(-1)
            shares = box_convert(self.model.bbox_predictor(embeddings).sigmoid(), "cxcywh", "xyxy")
        return (
            shares * shares.new_tensor([images.shape[3], images.shape[2]] * 2),
            probabilities,
            embeddings,
        )


def _load(folder: Path) -> Any:
    from transformers import AutoConfig, DetrForObjectDetection, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        if config.model_type != "detr":
            raise ValueError(f"it is a {config.model_type}")
        model, report = DetrForObjectDetection.from_pretrained(
            folder, config=config, use_safetensors=True, output_loading_info=True
        )
        if report["missing_keys"]:
            raise ValueError(f"it lacks {min(report['missing_keys'])}")
    except Exception as error:  # transformers and safetensors raise many unrelated kinds
        cause = str(error).partition("\n")[0]
        raise UserError(
            f"{folder} is not a DETR detector ({cause}). Set detect.model to a hub name or a "
            "folder with DETR's config.json and model.safetensors."
        ) from None
    return model
