"""Every candidate's log-odds, from a variant that is trained here or from a model that is given."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from whodunk.core.actions import find_action
from whodunk.core.boxes import iou
from whodunk.core.hardware import device
from whodunk.errors import UserError
from whodunk.grounding.confidence import calibrate, evidence
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.fit import Outcome, fit, score_clips
from whodunk.grounding.inputs import Inputs
from whodunk.grounding.model import GroundingModel
from whodunk.grounding.predict import chosen_boxes, predict, voted_boxes
from whodunk.grounding.sources import Frozen
from whodunk.grounding.targets import UNKNOWN
from whodunk.grounding.train import Task
from whodunk.io import store
from whodunk.io.modelfile import save_model

# Training knows the best candidate, not the true box. Overlapping it this much stands for a hit.
TARGET_IOU = 0.6
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trained:
    model: GroundingModel | None  # None where the data supports no run, which the tables say
    outcome: Outcome

    def save(self, model_path: str | Path, scores_path: str | Path) -> None:
        if self.model:
            self.model.save(model_path)
        else:
            save_model(model_path, "no runs", {}, {})
        self.save_scores(scores_path)

    def save_scores(self, path: str | Path) -> None:
        settings = self.model.settings.model_dump() if self.model else {}
        with store.create(path, "gains", settings) as file:
            file.update(gains=self.outcome.log_odds, attention=self.outcome.attention)
            file.update(curves=self.outcome.curves)
            if self.model:
                file["calibration"] = self.model.calibration


def train_variant(
    task: Task,
    clips: StoredClips,
    inputs: Inputs,
    frozen: Frozen,
    frame_files: Sequence[str | Path] = (),
    checkpoints: Path | None = None,
) -> Trained:
    """Fine-tuning needs `frame_files`, and resumes from the folder `checkpoints`."""
    if not task.runs:
        log.info("The boxes allow no run of this variant.")
        return Trained(None, Outcome(np.empty(0), np.empty(0), np.empty((0, 4))))
    log.info(
        "Runs: %d. Steps on boxed clips: %d, and then on all: %d.", len(task.runs), *task.steps
    )
    if task.settings.finetune and any(task.steps):
        from whodunk.grounding.finetune import finetune  # torchvision takes seconds to import

        assert checkpoints
        model, outcome = finetune(task, clips, inputs, frame_files, checkpoints)
    else:
        model, outcome = fit(task, clips, inputs, frozen)
    model.calibration = calibrate(*_held_out_evidence(task, clips, outcome), model.calibration)
    return Trained(model, outcome)


def apply_model(model_path: str | Path, clips: StoredClips) -> Trained:
    model = GroundingModel.load(model_path)
    model.require(clips.settings, clips.paths[0])
    if model.networks:
        raise UserError(f"{model_path} is fine-tuned and needs pictures. Use `whodunk locate`.")
    labels = [find_action(action, model.classes) if action else -1 for action in clips.classes]
    mask = torch.from_numpy(clips.mask).to(device())
    log_odds, attention = score_clips(model, Frozen.reduce(clips, model.inputs), mask)
    # A shot of unknown class gets each candidate's likeliest, as in eq. 9.
    log_odds = np.concatenate([log_odds, log_odds.max(-1, keepdims=True)], -1)
    return Trained(model, Outcome(log_odds[-1:, ..., labels], attention[-1:], np.empty((0, 4))))


def _held_out_evidence(
    task: Task, clips: StoredClips, outcome: Outcome
) -> tuple[np.ndarray, np.ndarray]:
    """The signs and the accuracy of each boxed clip, by the run whose fold left it out."""
    signs, accuracy, known = [np.empty((0, 4))], [np.empty(0)], task.runs[-1].targets
    for run, log_odds in zip(task.runs, outcome.log_odds, strict=True):
        if rows := [clip for clip in run.held_out if clip in known]:
            about = log_odds[rows], clips.actions[rows], clips.mask[rows]
            boxes, track = clips.boxes[rows], task.settings.track
            targets = np.array([known[row] for row in rows])
            fits = iou(voted_boxes(*about, boxes, track), chosen_boxes(boxes, targets)) > TARGET_IOU
            signs.append(evidence(*about, boxes, predict(*about, track).given))
            accuracy.append(fits.sum(1) / (targets != UNKNOWN).sum(1))
    return np.concatenate(signs), np.concatenate(accuracy)
