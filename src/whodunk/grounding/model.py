"""A trained grounding model and its self-contained file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from whodunk.core.hardware import device
from whodunk.errors import UserError
from whodunk.grounding import losses
from whodunk.grounding.features.cues import CUES, START
from whodunk.grounding.heads import Heads
from whodunk.grounding.inputs import Inputs
from whodunk.grounding.settings import GroundingSettings
from whodunk.io import store
from whodunk.io.modelfile import load_model, save_model


class GroundingModel(nn.Module):
    """`made_with` holds the settings of clips, detection and features that it was trained on."""

    def __init__(
        self,
        inputs: Inputs,
        seeds: Sequence[int],
        classes: Sequence[str],
        made_with: Mapping[str, Any],
        settings: GroundingSettings,
    ) -> None:
        super().__init__()
        self.seeds, self.classes = list(seeds), list(classes)
        self.made_with, self.settings = dict(made_with), settings
        start = torch.zeros(inputs.dim)
        start[: inputs.cues] = torch.tensor([START.get(name, 0.0) for name in CUES[: inputs.cues]])
        slots = made_with["detect"]["candidates"]
        self.inputs = inputs
        self.heads = Heads(seeds, start, inputs.scene.dim, len(classes), slots, settings)
        self.networks: dict[str, Tensor] = {}  # the weights of a fine-tuned encoder
        self.to(device())

    @torch.inference_mode()
    def score(self, candidates: Tensor, scenes: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """For one group of clips: gains [runs, B, T, K, actions] and attention [runs, B, T]."""
        logits = self.heads(candidates)
        attention = losses.attention_weights(
            self.heads.attention(logits, scenes, mask), mask.any(-1)
        )
        return losses.gains(logits, self.settings.background), attention

    def require(self, made_with: Mapping[str, Any], name: str | Path) -> None:
        if changed := store.differences(self.made_with, made_with):
            raise UserError(
                f"The model was trained on other features than those of {name}: "
                f"{'; '.join(changed)}. Use the model's settings, or train it again."
            )

    def save(self, path: str | Path) -> None:
        tensors = self.state_dict() | {f"networks.{k}": v for k, v in self.networks.items()}
        about = {
            "classes": self.classes,
            "seeds": self.seeds,
            "dims": self.inputs.dims,
            "made_with": self.made_with,
            "settings": self.settings.model_dump(),
        }
        save_model(path, "grounding", {k: v.cpu().numpy() for k, v in tensors.items()}, about)

    @classmethod
    def load(cls, path: str | Path) -> "GroundingModel":
        arrays, about = load_model(path, "grounding")
        settings = GroundingSettings(**about["settings"])
        appearance, scene, cues = about["dims"]
        inputs = Inputs(appearance, scene, cues, settings)
        model = cls(inputs, about["seeds"], about["classes"], about["made_with"], settings)
        tensors = {name: torch.from_numpy(values) for name, values in arrays.items()}
        for name in [name for name in tensors if name.startswith("networks.")]:
            model.networks[name.removeprefix("networks.")] = tensors.pop(name)
        model.load_state_dict(tensors)
        return model.eval()
