"""Pictures in which the actor wears red or green, by action, and everyone else grey."""

import numpy as np
import pandas as pd
from staged import observed

from whodunk.grounding.candidates import track_clips
from whodunk.grounding.features.cues import write_features
from whodunk.grounding.features.embed import embed_clips
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.fit import make_task
from whodunk.grounding.framefile import ClipFrames, write_clips
from whodunk.grounding.protocol import Run
from whodunk.grounding.sources import read_inputs, write_inputs
from whodunk.grounding.train_stage import train_variant
from whodunk.grounding.variants import VARIANTS
from whodunk.io import store
from whodunk.project.config import load_config
from whodunk.sport import GENERIC

ACTORS = [0, 1, 2, 1]
RUN = Run(0, 1, {0: [0, 0], 1: [1, 1]}, [0, 1, 2, 3])


def make_study(folder, config):
    boxes = np.float32([[40 * k + 5, 10, 40 * k + 30, 70] for k in range(3)])
    pictures = np.random.default_rng(0).integers(90, 130, (4, 2, 80, 120, 3), np.uint8)
    for clip, actor in enumerate(ACTORS):
        pictures[clip, :, 10:70, 40 * actor + 5 : 40 * actor + 30, clip % 2] = 255
    table = pd.DataFrame({"split": "train", "time_s": 0.6, "action": ["dunk", "layup"] * 2})
    settings = {"clips": {"frames": 2}, "detect": {"candidates": 3}}
    write_clips(
        folder / "f.h5", table, [ClipFrames(np.arange(2), list(p)) for p in pictures], settings
    )
    with store.create(folder / "d.h5", "detections", settings) as file:
        seen = observed(np.linspace(0, 1, 6), np.tile(boxes, (6, 1, 1)), (120, 80))
        for clip in range(4):
            store.write_record(file.create_group(str(clip)), seen)
    frames, candidates = folder / "f.h5", folder / "c.h5"
    track_clips(frames, folder / "d.h5", candidates)
    if embeddings := config.features.backbone and folder / "e.h5":
        embed_clips(frames, candidates, config.features, embeddings)
    write_features(frames, candidates, embeddings, GENERIC, folder / "x.h5")
    clips = StoredClips([folder / "x.h5"])
    write_inputs(clips, config.grounding, folder / "i.h5")

    def run(name, runs=(RUN,)):
        task = make_task(VARIANTS["attention"], runs, clips, GENERIC, config.grounding, 0)
        inputs = read_inputs(folder / "i.h5", clips, config.grounding)
        trained = train_variant(task, clips, *inputs, [frames], folder / name)
        trained.save(folder / f"{name}.safetensors", folder / f"{name}.h5")
        return trained.outcome.log_odds, trained.outcome.curves

    return run


def paper_recipe(backbone, crop_px, **schedule):
    features = {"backbone": str(backbone), "crop_px": crop_px}
    return load_config(
        {"data": "d", "recipe": "paper", "features": features, "grounding": schedule}
    )
