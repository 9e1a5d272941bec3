"""Feature files of a made-up problem, in which the actor of each action has a look of its own."""

import numpy as np
import pandas as pd

from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.targets import Truth
from whodunk.io import store
from whodunk.vision.cues import CUES

FRAMES, SLOTS, DIM = 4, 5, 12
MADE_WITH = {"detect": {"candidates": SLOTS}, "features": {"backbone": "toy"}}


def toy_study(
    folder, classes=("dunk", "layup"), train=8, test=3, padding=0.0, settings=MADE_WITH, games=1
):
    """`train` and `test` clips a class, and `games` to train on.

    The last slot of odd clips is padding.
    """
    rng = np.random.default_rng(0)
    actions = np.tile(np.arange(len(classes)), train + test)
    count = len(actions)
    actors = rng.integers(SLOTS - 1, size=count)
    appearance = rng.normal(size=(count, FRAMES, SLOTS, DIM))
    appearance[np.arange(count), :, actors, actions] += 3
    appearance[np.arange(count), :, actors, -1] += 3
    cues = rng.normal(size=(count, FRAMES, SLOTS, len(CUES)))
    mask = np.ones((count, FRAMES, SLOTS), bool)
    mask[1::2, :, -1] = False
    appearance[~mask], cues[~mask] = padding, padding
    left = 50.0 * np.arange(SLOTS)
    boxes = np.stack([left, 0 * left, left + 40, 90 + left / 10], -1) * np.ones((*mask.shape, 1))
    training = np.arange(count) < train * len(classes)
    table = pd.DataFrame(
        {
            "game": np.where(training, [f"game-{n % games}" for n in range(count)], "toy"),
            "split": np.where(training, "train", "test"),
            "clip": [f"toy-{n}" for n in range(count)],
            "video": "toy.mp4",
            "time_s": np.arange(count) + 0.6,
            "action": np.array(classes)[actions],
        }
    )
    folder.mkdir(parents=True, exist_ok=True)
    with store.create(folder / "features.h5", "features", settings) as file:
        file.attrs.update(cues=list(CUES), actions=list(classes))
        store.write_table(file, "clips", table)
        file.update(
            appearance=appearance.astype(np.float16),
            scene=rng.normal(size=(count, FRAMES, 6)).astype(np.float16),
            cues=cues.astype(np.float32),
            boxes=boxes.astype(np.float32),
            mask=mask,
            times_s=np.arange(count)[:, None] + np.arange(FRAMES) / FRAMES,
            sizes=np.tile([250, 120], (count, 1)),
        )
    with store.create(folder / "truth.h5", "truth", {}) as file:
        file.update(boxes=boxes[np.arange(count), :, actors], annotated=mask[..., 0])
    clips = StoredClips([folder / "features.h5"])
    return clips, Truth.read([folder / "truth.h5"], clips)
