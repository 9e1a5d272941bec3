"""How well detectors find the labelled players and baskets."""

import io
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout

import numpy as np
import pandas as pd
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from whodunk.core.boxes import area, centres, iou, sizes
from whodunk.core.progress import progress
from whodunk.io.images import read_picture
from whodunk.io.table import Table
from whodunk.vision.detection.detector import Detections
from whodunk.vision.detection.kinds import BASKET, PLAYER, REFEREE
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
    table = Table(
        frame,
        f"Detectors at a height of {settings.height}. A hit has IoU above {HIT_IOU}.",
        {"data": data, "frames": len(pictures), "players": players},
        ["n/a: the labels have none of that kind."] if frame.isna().any(axis=None) else [],
    )
    return with_best_detectors(table)


def with_best_detectors(table: Table) -> Table:
    """Referees take the places of players, so there the fewest is best."""
    for column, name in enumerate(table.frame):
        table = table.with_best([np.s_[:, column]], lowest=str(name).startswith("referees"))
    return table


def score(found: Sequence[Detections], pictures: Sequence[Labelled], most: int) -> dict[str, float]:
    """AP is for players. The basket is right if the best guess has its centre in a labelled box."""
    chosen = [one.best(most).boxes for one in found]
    players, referees, baskets = (
        [picture.boxes[picture.kinds == kind] for picture in pictures]
        for kind in (PLAYER, REFEREE, BASKET)
    )
    return {
        "AP": average_precision(found, players),
        "recall": recall([one.boxes for one in found], players),
        f"recall of {most}": recall(chosen, players),
        f"referees in {most}": recall(chosen, referees),
        "basket": _pointed_at([centres(one.rims[:, :4]) for one in found], baskets),
    }


def average_precision(found: Sequence[Detections], truths: Sequence[np.ndarray]) -> float:
    """COCO's AP at an IoU of 0.5."""
    with redirect_stdout(io.StringIO()):  # pycocotools prints its progress
        truth = _as_coco(truths, [np.ones(len(boxes)) for boxes in truths])
        guesses = _as_coco([one.boxes for one in found], [one.scores for one in found])
        judge = COCOeval(truth, guesses, "bbox")
        judge.params.iouThrs = np.array([HIT_IOU])
        judge.evaluate()
        judge.accumulate()
    return float(judge.eval["precision"][0, :, 0, 0, -1].mean())


def _as_coco(boxes: Sequence[np.ndarray], scores: Sequence[np.ndarray]) -> COCO:
    notes = [
        {"image_id": image, "bbox": [*box[:2], *sizes(box)], "area": area(box), "score": score}
        for image in range(len(boxes))
        for box, score in zip(boxes[image].astype(float), scores[image], strict=True)
    ]
    coco = COCO()
    coco.dataset = {
        "images": [{"id": image} for image in range(len(boxes))],
        "categories": [{"id": 1}],
        "annotations": [
            n | {"id": i, "category_id": 1, "iscrowd": 0} for i, n in enumerate(notes, 1)
        ],
    }
    coco.createIndex()
    return coco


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
