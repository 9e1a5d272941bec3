"""A grounding model at work on new clips, through the same stages as in the workflow."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import torch

from whodunk.core.actions import find_action
from whodunk.core.boxes import CORNERS
from whodunk.core.hardware import device
from whodunk.errors import UserError
from whodunk.grounding.candidates import Candidates, choose_candidates
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.confidence import confidence, evidence
from whodunk.grounding.detect import around_clip
from whodunk.grounding.features.cues import clip_cues, no_embeddings
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.grounding.framefile import ClipFrames
from whodunk.grounding.model import GroundingModel
from whodunk.grounding.predict import predict, voted_boxes
from whodunk.io.video.read import Video
from whodunk.sport import GENERIC
from whodunk.vision.cues import Cue
from whodunk.vision.detection.settings import DETR, DetectSettings
from whodunk.vision.observations import Observations
from whodunk.vision.observer import load_observer

if TYPE_CHECKING:
    from whodunk.grounding.features.encoder import Encoder


@dataclass(frozen=True)
class Located:
    rows: pd.DataFrame  # one for each sampled frame with an actor
    candidates: Candidates


class Locator:
    """`cues` must hold those of the model. `changes` override its settings, by section."""

    def __init__(
        self, path: str | Path, cues: Mapping[str, Cue], changes: Mapping[str, Any] | None = None
    ) -> None:
        self.model, changes = GroundingModel.load(path), changes or {}
        made_with = {
            name: self.model.made_with.get(name, {}) | changes.get(name, {})
            for name in ("clips", "detect", "features")
        }
        self.clips = ClipSettings(**made_with["clips"])
        # Format 1 has no rate, and a model of another sport must not get basketball's.
        defaults = GENERIC.detect if made_with["detect"].get("model") == DETR else {}
        self.detect = DetectSettings(**{**defaults, **made_with["detect"]})
        if unknown := set(self.model.inputs.cue_names) - set(cues):
            raise UserError(
                f"{path} needs the cue {min(unknown)}, which this whodunk lacks. Train it again."
            )
        self.cues = [cues[name] for name in self.model.inputs.cue_names]
        self.observer, self.encoder = load_observer(self.detect), None
        if self.model.inputs.dims[0]:
            self.encoder = _load_encoder(FeatureSettings(**made_with["features"]), self.model)

    def watch(
        self, video: Video, clip: ClipFrames, scanned: Observations | None = None
    ) -> Observations:
        """`scanned` is what a scan with the default settings saw round the clip."""
        part = around_clip(video, clip.times_s, clip.speed)
        if scanned is not None and self.observer is load_observer(DetectSettings()):
            inside = (scanned.times_s >= part.start_s) & (scanned.times_s < part.end_s)
            return self.observer.complete(scanned[inside], video)
        (seen,) = self.observer.watch([part])
        return seen

    @torch.inference_mode()
    def __call__(
        self, clip: ClipFrames, seen: Observations, event_s: float, action: str | None = None
    ) -> Located:
        """Without `action`, the model names it. Only a model with a backbone needs the images."""
        label = None if action is None else find_action(action, self.model.classes)
        found = choose_candidates(seen, clip.times_s, self.detect.candidates)
        boxes, mask = found.boxes, found.mask
        embedded = (
            self.encoder.embed(clip.images, boxes, mask) if self.encoder else no_embeddings(mask)
        )
        arrays = *embedded.values(), clip_cues(self.cues, found.tracks, event_s, mask), mask
        people, _ = self.model.inputs(
            *(torch.from_numpy(a[None, None]).to(device()) for a in arrays)
        )
        log_odds, track = self.model.log_odds(people)[-1].cpu().numpy(), self.model.settings.track
        if label is None:
            votes = predict(log_odds, np.array([0]), mask[None], track).free_action
            label = int(np.bincount(votes[votes >= 0], minlength=1).argmax())
        about = log_odds, np.array([label]), mask[None]
        chosen = predict(*about, track)
        sure = confidence(evidence(*about, boxes[None], chosen.given), self.model.calibration)
        rows = pd.DataFrame({"time_s": clip.times_s.round(4)})
        rows[CORNERS] = voted_boxes(*about, boxes[None], track)[0].astype(float).round(1)
        rows["action"] = self.model.classes[label]
        rows["score"] = chosen.given_score[0].astype(float).round(3)
        rows["confidence"] = sure[0].round(3)
        return Located(rows[chosen.given[0] >= 0].drop_duplicates("time_s"), found)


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
