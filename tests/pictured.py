"""Pictures in which the actor wears red or green, by action, and everyone else grey."""

import numpy as np
import pandas as pd

from whodunk.grounding.features.embed import extract_features
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.framefile import ClipFrames, write_clips
from whodunk.grounding.protocol import Run
from whodunk.grounding.train_stage import train_variant
from whodunk.io import store
from whodunk.project.config import load_config

ACTORS = [0, 1, 2, 1]
RUN = Run(0, 1, {0: [0, 0], 1: [1, 1]}, [0, 1, 2, 3])


def make_study(folder, config):
    boxes = np.float32([[[[40 * k + 5, 10, 40 * k + 30, 70] for k in range(3)]] * 2] * 4)
    pictures = np.random.default_rng(0).integers(90, 130, (4, 2, 80, 120, 3), np.uint8)
    for clip, actor in enumerate(ACTORS):
        pictures[clip, :, 10:70, 40 * actor + 5 : 40 * actor + 30, clip % 2] = 255
    table = pd.DataFrame({"split": "train", "time_s": 0.6, "action": ["dunk", "layup"] * 2})
    settings = {"clips": {"frames": 2}, "detect": {"candidates": 3}}
    write_clips(
        folder / "f.h5", table, [ClipFrames(np.arange(2), list(p)) for p in pictures], settings
    )
    with store.create(folder / "c.h5", "candidates", settings) as file:
        nowhere, ones = np.zeros((4, 2, 3)), np.ones((4, 2, 3))
        file.update(boxes=boxes, scores=ones, mask=ones > 0, ball=nowhere, basket=nowhere)
        file["balls"] = nowhere[:, :, None]
    extract_features(folder / "f.h5", folder / "c.h5", config.features, folder / "x.h5")
    clips = StoredClips([folder / "x.h5"])

    def run(name, runs=(RUN,)):
        outputs = folder / f"{name}.safetensors", folder / f"{name}.h5"
        resume = [folder / "f.h5"], folder / name / "job"
        train_variant("attention", runs, clips, config.grounding, 0, *outputs, *resume)
        with store.read(outputs[1], "gains") as file:
            return file["gains"][()], file["curves"][()]

    return run


def paper_recipe(backbone, crop_px, **schedule):
    features = {"backbone": str(backbone), "crop_px": crop_px}
    return load_config(
        {"data": "d", "recipe": "paper", "features": features, "grounding": schedule}
    )
