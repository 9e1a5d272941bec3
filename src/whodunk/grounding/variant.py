"""Every candidate's gains, from a variant that is trained here or from a model that is given."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from whodunk.core.actions import find_action
from whodunk.core.hardware import device
from whodunk.errors import UserError
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.fit import Outcome, fit, make_task, score_clips
from whodunk.grounding.model import GroundingModel
from whodunk.grounding.protocol import Run
from whodunk.grounding.settings import GroundingSettings
from whodunk.grounding.sources import Frozen, fit_inputs
from whodunk.io import store
from whodunk.io.modelfile import save_model


def train_variant(
    variant: str,
    runs: Sequence[Run],
    clips: StoredClips,
    settings: GroundingSettings,
    seed: int,
    model_path: str | Path,
    gains_path: str | Path,
    frame_files: Sequence[str | Path] = (),
    checkpoints: Path | None = None,
) -> None:
    """Fine-tuning needs `frame_files`, and resumes from the folder `checkpoints`."""
    task = make_task(variant, runs, clips, settings, seed)
    inputs = fit_inputs(clips, settings)
    if not runs:  # the data supports none, which the tables will say
        save_model(model_path, "no runs", {}, {})
        outcome = Outcome(np.empty(0), np.empty(0), np.empty((0, 4)))
    elif settings.finetune:
        from whodunk.grounding.finetune import finetune  # torchvision takes seconds to import

        assert checkpoints
        outcome = finetune(task, clips, inputs, frame_files, checkpoints, model_path)
    else:
        model, outcome = fit(task, clips, inputs, Frozen(clips, inputs))
        model.save(model_path)
    _save(outcome, task.settings, gains_path)
    if checkpoints:
        shutil.rmtree(checkpoints.parent, ignore_errors=True)


def apply_model(model_path: str | Path, clips: StoredClips, gains_path: str | Path) -> None:
    model = GroundingModel.load(model_path)
    model.require(clips.settings, clips.paths[0])
    if model.networks:
        raise UserError(f"{model_path} is fine-tuned and needs pictures. Use `whodunk locate`.")
    labels = [find_action(action, model.classes) for action in clips.classes]
    mask = torch.from_numpy(clips.mask).to(device())
    gains, attention = score_clips(model, Frozen(clips, model.inputs), mask)
    _save(
        Outcome(gains[-1:, ..., labels], attention[-1:], np.empty((0, 4))),
        model.settings,
        gains_path,
    )


def _save(outcome: Outcome, settings: GroundingSettings, path: str | Path) -> None:
    with store.create(path, "gains", settings.model_dump()) as file:
        file.update(vars(outcome))
