"""The recipe of the shipped shooter model."""

from dataclasses import replace
from pathlib import Path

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
from whodunk.io.sheets import Sheets
from whodunk.shipped.footage import training_split
from whodunk.shipped.settings import ShippedSettings
from whodunk.vision.detection.settings import SHIPPED, DetectSettings

PERSON_IOU = 0.3  # the other folders' boxes may be loose, and say only who it was


def train_shipped_shooter(
    data: Path, settings: ShippedSettings, cache: Path, seed: int
) -> GroundingModel:
    """The study's model with all boxes, on cues alone.

    It watches with the detector `settings.start`. The shipped detector has learnt these very
    shooters, and would teach the model to be too sure.
    """
    detect = DetectSettings(model=str(settings.start or SHIPPED))
    sets = [_shots(training_split(folder)) for folder in (data, *settings.footage)]
    games = [(n, game) for n, sheets in enumerate(sets) for game in sheets.events.game.unique()]
    made = [
        _prepare(sets[n], game, detect, cache / str(n) / game)
        for n, game in progress(games, len(games), "games prepared")
    ]
    clips, truth = load_study(*zip(*made, strict=True))
    clips.settings["detect"] = DetectSettings().model_dump()
    loose = np.repeat([n > 0 for n, _ in games], clips.counts)[:, None, None]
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
    events = list_events(sheets, game, None, None)
    if not detections.exists():
        paths = dict(zip(sheets.videos.video, sheets.videos.path, strict=True))
        cut_clips(events, paths, ClipSettings(), folder / "clips", frames)
        detect_clips(frames, paths, detect, detections)
    track_clips(frames, detections, candidates)
    write_features(frames, candidates, None, BASKETBALL, features)
    label_frames(sheets, game, frames, events, truth)
    return features, truth
