"""The training stage: one variant's runs, from files to files."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from whodunk import store
from whodunk.features.stored import StoredClips
from whodunk.grounding.fit import Outcome, fit, make_task
from whodunk.grounding.protocol import Run
from whodunk.grounding.settings import GroundingSettings
from whodunk.grounding.sources import Frozen, fit_inputs
from whodunk.modelfile import save_model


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
    if variant == "no_background":
        settings = settings.model_copy(update={"background": False})
    attention = variant in ("attention", "amounts", "final") and any(run.targets for run in runs)
    task = make_task(runs, clips, clips.training, attention, settings, seed)
    inputs = fit_inputs(clips, clips.training, settings)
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
    with store.create(gains_path, "gains", settings.model_dump()) as file:
        file.update(vars(outcome))
    if checkpoints:
        shutil.rmtree(checkpoints.parent, ignore_errors=True)
