"""A trained grounding model and its self-contained file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from whodunk.core.hardware import device
from whodunk.errors import UserError
from whodunk.grounding import format1, losses
from whodunk.grounding.confidence import UNCALIBRATED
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
        slots = made_with["detect"]["candidates"]
        self.inputs = inputs
        self.heads = Heads(seeds, inputs.dim, inputs.scene.dim, len(classes), slots, settings)
        self.networks: dict[str, Tensor] = {}  # the weights of a fine-tuned encoder
        self.calibration = np.full_like(UNCALIBRATED, np.nan)
        self.to(device())

    def start_from_cues(self, weights: Mapping[str, float]) -> None:
        """Set the actor's score before training. The weights are for standardised cues."""
        for place, name in enumerate(self.inputs.cue_names[: self.inputs.cues]):
            self.heads.start[place] = weights.get(name, 0.0)

    def start_from_model(self, other: "GroundingModel") -> None:
        """Take over the actor's score of another model's last run, as far as it rests on cues."""
        ours, theirs = self.inputs, other.inputs
        score = other.heads.actor_weights()[-1, : theirs.cues] / theirs.cue_spread[: theirs.cues]
        spreads = dict(zip(ours.cue_names, ours.cue_spread.tolist(), strict=True))
        known = zip(theirs.cue_names, score.tolist(), strict=False)
        self.start_from_cues({name: weight * spreads.get(name, 0) for name, weight in known})
        self.calibration = other.calibration

    def log_odds(self, candidates: Tensor) -> Tensor:
        return losses.log_odds(self.heads(candidates), self.settings.background)

    @torch.inference_mode()
    def score(self, candidates: Tensor, scenes: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """For one group of clips: log_odds [runs, B, T, K, actions] and attention [runs, B, T]."""
        logits = self.heads(candidates)
        attention = losses.attention_weights(
            self.heads.attention(logits, scenes, mask), mask.any(-1)
        )
        return losses.log_odds(logits, self.settings.background), attention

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
            "cues": self.inputs.cue_names,
            "calibration": self.calibration.tolist(),
            "made_with": self.made_with,
            "settings": self.settings.model_dump(),
        }
        save_model(path, "grounding", {k: v.cpu().numpy() for k, v in tensors.items()}, about)

    @classmethod
    def load(cls, path: str | Path) -> "GroundingModel":
        arrays, about = load_model(path, "grounding")
        settings = GroundingSettings(**about["settings"])
        appearance, scene, _ = about["dims"]
        inputs = Inputs(appearance, scene, about.get("cues", format1.CUES), settings)
        model = cls(inputs, about["seeds"], about["classes"], about["made_with"], settings)
        tensors = {name: torch.from_numpy(values) for name, values in arrays.items()}
        for name in [name for name in tensors if name.startswith("networks.")]:
            model.networks[name.removeprefix("networks.")] = tensors.pop(name)
        model.load_state_dict(tensors)
        model.calibration = np.array(about.get("calibration", model.calibration))
        return model.eval()
