"""How well detectors find the labelled players, balls and baskets."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from whodunk.core.boxes import centres, iou, sizes
from whodunk.core.metrics import Detection, average_precision
from whodunk.core.progress import progress
from whodunk.io.images import read_picture
from whodunk.io.table import Table
from whodunk.vision.detection.candidates import choose_candidates
from whodunk.vision.detection.detector import Detections
from whodunk.vision.detection.kinds import BALL, BASKET, PLAYER, REFEREE
from whodunk.vision.detection.load import load_detector
from whodunk.vision.detection.settings import DetectSettings
from whodunk.vision.detection.training.labels import Labelled

HIT_IOU = 0.5


def compare_detectors(
    models: Mapping[str, str], pictures: list[Labelled], settings: DetectSettings, data: str
) -> Table:
    """`models` gives the value of `detect.model` for each row."""
    rows = {}
    for title, model in models.items():
        detector = load_detector(settings.model_copy(update={"model": model}))
        waiting = progress(pictures, len(pictures), f"pictures for {title}")
        found = [detector([read_picture(picture.path)])[0] for picture in waiting]
        rows[title] = score(found, pictures, settings.candidates)
    players = sum((picture.kinds == PLAYER).sum() for picture in pictures)
    frame = pd.DataFrame(rows).T.rename_axis("detector")
    return Table(
        frame,
        f"Detectors at {settings.height} lines. A hit has IoU above {HIT_IOU}.",
        {"data": data, "frames": len(pictures), "players": players},
        ["n/a: the labels have none of that kind."] if frame.isna().any(axis=None) else [],
    )


def score(found: Sequence[Detections], pictures: Sequence[Labelled], most: int) -> dict[str, float]:
    """AP is for players. A ball or basket is right if the best guess lies in a labelled box."""
    chosen = [choose_candidates([one], most).boxes[0] for one in found]
    players, referees, balls, baskets = (
        [picture.boxes[picture.kinds == kind] for picture in pictures]
        for kind in (PLAYER, REFEREE, BALL, BASKET)
    )
    ranked = [
        Detection(str(number), confidence, overlaps)
        for number, (one, truth) in enumerate(zip(found, players, strict=True))
        for confidence, overlaps in zip(one.scores, iou(one.boxes[:, None], truth), strict=True)
    ]
    return {
        "AP": average_precision(ranked, sum(map(len, players)), HIT_IOU),
        "recall": recall([one.boxes for one in found], players),
        f"recall of {most}": recall(chosen, players),
        f"referees in {most}": recall(chosen, referees),
        "ball": _pointed_at([one.balls for one in found], balls),
        "basket": _pointed_at([one.baskets for one in found], baskets),
    }


def recall(found: list[np.ndarray], truths: list[np.ndarray]) -> float:
    overlaps = (iou(truth[:, None], boxes) for boxes, truth in zip(found, truths, strict=True))
    return _share([(row > HIT_IOU).any() for overlap in overlaps for row in overlap])


def _pointed_at(found: list[np.ndarray], truths: list[np.ndarray]) -> float:
    return _share(
        [
            (np.abs(points[:1, None, :2] - centres(truth)) <= sizes(truth) / 2).all(2).any()
            for points, truth in zip(found, truths, strict=True)
            if len(truth)
        ]
    )


def _share(hits: list[np.bool_]) -> float:
    return float(np.mean(hits)) if hits else np.nan
