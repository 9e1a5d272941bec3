"""A grounding model at work on new clips, with the detector and backbone that it was trained on."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch

from whodunk.core.actions import find_action
from whodunk.core.boxes import CORNERS
from whodunk.core.hardware import device
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.features.encoder import Encoder
from whodunk.grounding.features.extract import describe_clip
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.grounding.framefile import ClipFrames
from whodunk.grounding.model import GroundingModel
from whodunk.grounding.predict import Prediction, predict
from whodunk.grounding.sources import DATASETS
from whodunk.grounding.stages import chosen_boxes
from whodunk.vision.backbones import load_backbone
from whodunk.vision.detection.candidates import find_candidates
from whodunk.vision.detection.load import load_detector
from whodunk.vision.detection.settings import DetectSettings


class Locator:
    def __init__(self, path: str | Path) -> None:
        self.model = GroundingModel.load(path)
        made_with = self.model.made_with
        self.clips = ClipSettings(**made_with["clips"])
        self.detect = DetectSettings(**made_with["detect"])
        self.detector = load_detector(self.detect)
        features = FeatureSettings(**made_with["features"])
        backbone = load_backbone(features.backbone, features.int8 and not self.model.networks)
        self.encoder = Encoder(backbone, features)
        if self.model.networks:
            self.encoder = self.encoder.separate()
            self.encoder.load_state_dict(self.model.networks)

    def __call__(self, clip: ClipFrames, event_s: float, action: str | None = None) -> pd.DataFrame:
        """The actor in each frame that has candidates. Without `action`, the model names it."""
        label = None if action is None else find_action(action, self.model.classes)
        candidates = find_candidates(self.detector, clip.images, self.detect, clip.interval_s)
        described = describe_clip(self.encoder, clip, event_s, candidates)
        stored = [torch.from_numpy(described[name][None, None]).to(device()) for name in DATASETS]
        people, scenes = self.model.inputs(*stored)
        gains = self.model.score(people, scenes, stored[-1])[0][-1].cpu().numpy()
        seen = candidates.mask.any(1)

        def choose(label: int) -> Prediction:
            mask, links = candidates.mask[None], described["links"][None]
            return predict(gains, np.array([label]), mask, links, self.model.settings.track)

        if label is None:
            label = int(np.bincount(choose(0).free_action[0, seen], minlength=1).argmax())
        chosen = choose(label)
        found = pd.DataFrame({"time_s": clip.times_s.round(4)})
        found[CORNERS] = chosen_boxes(candidates.boxes, chosen.given[0]).astype(float).round(1)
        score = chosen.given_score[0].astype(float).round(3)
        return found.assign(action=self.model.classes[label], score=score)[seen].drop_duplicates(
            "time_s"
        )
