"""Which clip to offer next, and how far the work has come."""

from typing import Any

import numpy as np
import pandas as pd

from whodunk.core.actions import in_order
from whodunk.core.provenance import digest
from whodunk.project.sports import BUILT_IN_ACTIONS

NEEDED, TEST, SPARE, DONE = range(4)


def most_useful_first(clips: pd.DataFrame, wanted: int) -> pd.DataFrame:
    """`clips` has name, action, split, boxed, done, and the model's `score` or NaN.

    Training clips come first, the scarcest class and the least sure clip ahead, until each class
    has `wanted`. Test clips follow in an order blind to the model, so that any number of them is
    a fair sample.
    """
    training = clips.split == "train"
    clips = clips.assign(score=clips.score.where(training), luck=clips.name.map(digest))
    clips = clips.sort_values(["score", "luck"])
    training = clips.split == "train"
    waiting = training & ~clips.boxed & ~clips.done
    have = (training & clips.boxed).groupby(clips.action).transform("sum")
    turn = have + waiting.groupby(clips.action).cumsum()
    tier = np.select(
        [clips.done, waiting & (turn <= wanted), ~training], [DONE, NEEDED, TEST], SPARE
    )
    clips = clips.assign(tier=tier, turn=turn.where(tier == NEEDED, 0))
    return clips.sort_values(["tier", "turn"], kind="stable")


def progress_by_class(clips: pd.DataFrame, wanted: int) -> list[dict[str, Any]]:
    found = []
    for action in in_order(clips.action, BUILT_IN_ACTIONS):
        train, test = (
            clips[(clips.action == action) & (clips.split == s)] for s in ("train", "test")
        )
        found.append(
            {
                "action": action,
                "train": [int(train.boxed.sum()), min(wanted, len(train))],
                "test": [int(test.done.sum()), len(test)],
            }
        )
    return found
