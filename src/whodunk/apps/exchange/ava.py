"""AVA's CSV of detections, which has boxes only at whole seconds, and its label map."""

import json
import logging
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.apps.exchange.library import Library
from whodunk.core.boxes import CORNERS
from whodunk.io.files import write_text

log = logging.getLogger(__name__)


def write_ava(
    path: Path, label_map: Path, predictions: pd.DataFrame, library: Library, classes: Sequence[str]
) -> None:
    """Each whole second of a clip gets the box of the nearest sampled frame."""
    lines, missed = [], 0
    for _, rows in predictions.groupby("clip", sort=False):
        footage, times_s = library[rows.video.iloc[0]], rows.time_s.to_numpy()
        margin_s = np.diff(times_s).max(initial=0)
        seconds = list(range(math.ceil(times_s[0]), math.floor(times_s[-1]) + 1))
        nearest = round(times_s.mean())
        if not seconds and np.abs(times_s - nearest).min() <= margin_s:  # just past the last sample
            seconds = [nearest]
        found = rows.iloc[[np.abs(times_s - second).argmin() for second in seconds]]
        found = found.assign(second=seconds).dropna(subset=CORNERS)
        missed += found.empty
        shares = (found[CORNERS].to_numpy() / np.tile(footage.size, 2)).clip(0, 1)
        for row, box in zip(found.itertuples(), shares, strict=True):
            corners, action = ",".join(f"{x:.4f}" for x in box), classes.index(row.action) + 1
            lines.append(f"{footage.name},{row.second:04d},{corners},{action},{row.score}\n")
    if missed:
        log.warning("%d clips have no box at a whole second, and are left out.", missed)
    write_text(path, "".join(lines))
    items = [
        f"item {{\n  name: {json.dumps(name, ensure_ascii=False)}\n  id: {number}\n}}\n"
        for number, name in enumerate(classes, 1)
    ]
    write_text(label_map, "".join(items))
