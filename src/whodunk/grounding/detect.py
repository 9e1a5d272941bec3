"""The candidates of all a game's clips, from its file of frames to a file of their own."""

import logging
from pathlib import Path

import numpy as np

from whodunk.core.parallel import side_by_side
from whodunk.core.progress import progress
from whodunk.grounding.framefile import read_clips
from whodunk.io import store
from whodunk.vision.detection.candidates import SIGHTINGS, find_candidates
from whodunk.vision.detection.load import load_detector
from whodunk.vision.detection.settings import DetectSettings

log = logging.getLogger(__name__)


def detect_game(frames_path: str | Path, path: str | Path, settings: DetectSettings) -> None:
    """The file has each array of `Candidates` with a leading axis of clips."""
    with store.read(frames_path, "frames") as frames:
        shape, earlier = frames["times_s"].shape, store.settings_of(frames)
    detector = load_detector(settings)
    recorded = {**earlier, "detect": settings.model_dump(mode="json")}
    with store.create(path, "candidates", recorded) as file:
        file.create_dataset("boxes", (*shape, settings.candidates, 4), np.float32)
        file.create_dataset("scores", (*shape, settings.candidates), np.float32)
        file.create_dataset("mask", (*shape, settings.candidates), bool)
        file.create_dataset("ball", (*shape, 3), np.float32)
        file.create_dataset("basket", (*shape, 3), np.float32)
        file.create_dataset("balls", (*shape, SIGHTINGS, 3), np.float32)
        found = side_by_side(
            lambda clip: find_candidates(detector, clip.images, settings, clip.interval_s),
            read_clips(frames_path),
            shape[0],
        )
        for row, candidates in enumerate(progress(found, shape[0], "clips")):
            for name, values in vars(candidates).items():
                file[name][row] = values
        counts = file["mask"][()].sum(-1)
    log.info(
        "%d candidates in %d frames; %d have none.", counts.sum(), counts.size, (counts == 0).sum()
    )
