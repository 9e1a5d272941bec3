"""The report's clips. Their pictures share one budget, so the page stays small at any size."""

import base64
import io
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image

from whodunk.core.boxes import CORNERS
from whodunk.grounding.targets import HIT_IOU
from whodunk.io import store

MAX_PICTURES = 1200
PICTURE_PX = (384, 216)


def gallery(
    predictions: pd.DataFrame, frame_files: Sequence[str], truth_files: Sequence[str]
) -> dict[str, Any]:
    """Test clips come first, and are the last to lose their pictures."""
    clips = predictions.drop_duplicates("clip").sort_values("split", kind="stable")["clip"]
    each = max(MAX_PICTURES // max(len(clips), 1), 1)
    allowed = dict.fromkeys(clips.iloc[:MAX_PICTURES], each)
    rows = dict(list(predictions.groupby("clip")))
    cards = {
        card["name"]: card
        for files in zip(frame_files, truth_files, strict=True)
        for card in _cards(*files, rows, allowed)
    }
    return {"cards": [cards[name] for name in clips], "hit_iou": HIT_IOU}


def embedded(image: Image.Image, quality: int) -> str:
    data = io.BytesIO()
    image.convert("RGB").save(data, "WEBP", quality=quality, method=2)
    return f"data:image/webp;base64,{base64.b64encode(data.getvalue()).decode()}"


def _cards(
    frames_path: str, truth_path: str, predictions: dict[Any, pd.DataFrame], allowed: dict[str, int]
) -> Iterator[dict[str, Any]]:
    with store.read(truth_path, "truth") as file:
        truth = file["boxes"][()]
    with store.read(frames_path, "frames") as file:
        for row, about in enumerate(store.read_table(file, "clips").itertuples()):
            rows = predictions[about.clip]
            release = int(np.abs(rows.time_s.to_numpy() - about.time_s).argmin())
            shown = _spread(len(rows), release, allowed.get(about.clip, 0))
            yield {
                **{name: getattr(about, name) for name in ("game", "split", "action", "player")},
                "name": about.clip,
                "size": file["sizes"][row].tolist(),
                "release": release,
                "pictures": {frame: _thumbnail(file["jpeg"][row, frame]) for frame in shown},
                "predicted": _listed(rows[CORNERS].to_numpy()),
                "truth": _listed(truth[row]),
                **{
                    name: [None if np.isnan(value) else value for value in rows[name]]
                    for name in ("score", "attention", "iou")
                },
            }


def _spread(frames: int, release: int, count: int) -> list[int]:
    """The release, and then whichever frame lies furthest from those already taken."""
    taken = [release]
    while len(taken) < min(count, frames):
        taken.append(int(np.abs(np.arange(frames)[:, None] - taken).min(1).argmax()))
    return taken[:count]


def _thumbnail(jpeg: np.ndarray) -> str:
    with Image.open(io.BytesIO(jpeg.tobytes())) as image:
        image.thumbnail(PICTURE_PX, reducing_gap=1)  # decodes at a fraction of the size
        return embedded(image, quality=45)


def _listed(boxes: np.ndarray) -> list[list[int] | None]:
    return [None if np.isnan(box).any() else box.round().astype(int).tolist() for box in boxes]
