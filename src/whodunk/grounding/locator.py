"""A grounding model at work on new clips, through the same stages as in the workflow."""

import importlib
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from whodunk.core.actions import find_action
from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError
from whodunk.grounding import format1
from whodunk.grounding.candidates import Candidates, choose_candidates
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.confidence import confidence, evidence
from whodunk.grounding.detect import around_clip
from whodunk.grounding.features.cues import clip_cues
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.grounding.framefile import ClipFrames
from whodunk.grounding.predict import predict, voted_boxes
from whodunk.grounding.shirts import clip_scores
from whodunk.io.modelfile import load_model
from whodunk.io.video.read import Video
from whodunk.sport import GENERIC
from whodunk.vision.cues import Cue
from whodunk.vision.detection.settings import DETR, SHIPPED, DetectSettings
from whodunk.vision.observations import Observations
from whodunk.vision.observer import load_observer
from whodunk.vision.tracks import Tracks

if TYPE_CHECKING:
    from whodunk.grounding.scorer import Scorer

# From the candidates and their log-odds [K] to what other evidence adds to those.
Weigh = Callable[[Tracks, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Located:
    rows: pd.DataFrame  # one for each sampled frame with an actor
    candidates: Candidates


class Locator:
    """`cues` must hold those of the model. `changes` override its settings, by section."""

    def __init__(
        self, path: str | Path, cues: Mapping[str, Cue], changes: Mapping[str, Any] | None = None
    ) -> None:
        about, changes = load_model(path, "grounding")[1], changes or {}
        made_with = {
            name: about["made_with"].get(name, {}) | changes.get(name, {})
            for name in ("clips", "detect", "features")
        }
        self.clips = ClipSettings(**made_with["clips"])
        # Format 1 has no rate, and a model of another sport must not get basketball's.
        defaults = GENERIC.detect if made_with["detect"].get("model") == DETR else {}
        self.detect = DetectSettings(**{**defaults, **made_with["detect"]})
        self.features, names = (
            FeatureSettings(**made_with["features"]),
            about.get("cues", format1.CUES),
        )
        if unknown := set(names) - set(cues):
            raise UserError(
                f"{path} needs the cue {min(unknown)}, which this whodunk lacks. Train it again."
            )
        self.path, self.classes, self.cues = path, about["classes"], [cues[name] for name in names]
        if self.detect.model == SHIPPED:  # it needs no torch, which can load meanwhile
            threading.Thread(target=importlib.import_module, args=["torch"]).start()
        self.observer = load_observer(self.detect)

    @cached_property
    def scorer(self) -> "Scorer":
        from whodunk.grounding.scorer import Scorer

        return Scorer(self.path, self.features)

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

    def __call__(
        self,
        clip: ClipFrames,
        seen: Observations,
        event_s: float,
        action: str | None = None,
        weigh: Weigh | None = None,
    ) -> Located:
        """Without `action`, the model names it. Only a model with a backbone needs the images."""
        label = None if action is None else find_action(action, self.classes)
        found = choose_candidates(seen, clip.times_s, self.detect.candidates)
        boxes, mask = found.boxes, found.mask
        cues, model = clip_cues(self.cues, found.tracks, event_s, mask), self.scorer.model
        log_odds, track = self.scorer(clip.images, boxes, mask, cues), model.settings.track
        if label is None:
            votes = predict(log_odds, np.array([0]), mask[None], track).free_action
            label = int(np.bincount(votes[votes >= 0], minlength=1).argmax())
        if weigh:
            log_odds += weigh(found.tracks, clip_scores(log_odds[0], label, mask))[:, None]
        about = log_odds, np.array([label]), mask[None]
        chosen = predict(*about, track)
        sure = confidence(evidence(*about, boxes[None], chosen.given), model.calibration)
        rows = pd.DataFrame({"time_s": clip.times_s.round(4)})
        rows[CORNERS] = voted_boxes(*about, boxes[None], track)[0].astype(float).round(1)
        rows["action"] = self.classes[label]
        rows["score"] = chosen.given_score[0].astype(float).round(3)
        rows["confidence"] = sure[0].round(3)
        return Located(rows[chosen.given[0] >= 0].drop_duplicates("time_s"), found)
