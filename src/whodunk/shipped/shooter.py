"""The recipe of the shipped shooter model."""

import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import h5py
import numpy as np

from whodunk.basketball.sport import BASKETBALL
from whodunk.core.progress import progress
from whodunk.grounding.candidates import track_clips
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.clips import cut_clips
from whodunk.grounding.detect import detect_clips
from whodunk.grounding.events import list_events
from whodunk.grounding.features.cues import write_features
from whodunk.grounding.fit import make_task
from whodunk.grounding.labels import label_frames
from whodunk.grounding.model import GroundingModel
from whodunk.grounding.settings import GroundingSettings, ProtocolSettings
from whodunk.grounding.sources import Frozen, fit_inputs
from whodunk.grounding.stages import load_study, plan_study
from whodunk.grounding.targets import HIT_IOU
from whodunk.grounding.train_stage import train_variant
from whodunk.grounding.variants import VARIANTS
from whodunk.io import store
from whodunk.io.sheets import Sheets
from whodunk.shipped.footage import training_split
from whodunk.shipped.settings import ShippedSettings
from whodunk.vision.detection.settings import DetectSettings

PERSON_IOU = 0.3  # the other folders' boxes may be loose, and say only who it was


def train_shipped_shooter(
    data: Path, settings: ShippedSettings, cache: Path, seed: int
) -> GroundingModel:
    """The study's model with all boxes, on cues alone."""
    sets = [_shots(training_split(folder)) for folder in (data, *settings.footage)]
    games = [(n, game) for n, sheets in enumerate(sets) for game in sheets.events.game.unique()]
    jobs = [(n, game, model) for n, game in games for model in settings.detectors]
    made = [
        _prepare(sets[n], game, DetectSettings(model=model), cache / str(job))
        for job, (n, game, model) in progress(enumerate(jobs), len(jobs), "games prepared")
    ]
    clips, truth = load_study(*zip(*made, strict=True))
    loose = np.repeat([n > 0 for n, *_ in jobs], clips.counts)[:, None, None]
    truth = replace(truth, overlaps=truth.overlaps * np.where(loose, HIT_IOU / PERSON_IOU, 1))

    grounding, runs = GroundingSettings(), plan_study(clips, truth, ProtocolSettings(), seed).runs
    task = make_task(VARIANTS["all_boxes"], runs["all_boxes"], clips, BASKETBALL, grounding, seed)
    inputs = fit_inputs(clips, grounding)
    model = train_variant(task, clips, inputs, Frozen.reduce(clips, inputs)).model
    assert model
    return model


def _shots(sheets: Sheets) -> Sheets:
    """Without the videos of other actions than basketball's five."""
    others = sheets.events.video[~sheets.events.action.isin(BASKETBALL.actions)]
    events, boxes = (rows[~rows.video.isin(others)] for rows in (sheets.events, sheets.boxes))
    return replace(sheets, events=events, boxes=boxes)


def _prepare(sheets: Sheets, game: str, detect: DetectSettings, folder: Path) -> tuple[Path, Path]:
    """The workflow's stages from events to features and truth. Detections are kept, to resume."""
    frames, detections, candidates, features, truth = (
        folder / f"{name}.h5"
        for name in ("frames", "detections", "candidates", "features", "truth")
    )
    events = list_events(sheets, game)
    if not detections.exists():
        paths = sheets.paths
        with TemporaryDirectory() as unwanted:
            cut_clips(events, paths, ClipSettings(), Path(unwanted, "clips"), frames)
        detect_clips(frames, paths, detect, detections)
    track_clips(frames, detections, candidates)
    with h5py.File(candidates, "r+") as file:  # the model is for the shipped detector
        file.attrs["settings"] = json.dumps(
            store.settings_of(file) | {"detect": DetectSettings().model_dump()}
        )
    write_features(frames, candidates, None, BASKETBALL, features)
    label_frames(sheets, frames, events, truth)
    return features, truth
