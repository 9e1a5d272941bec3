"""Detection beside the transformers pipeline, in fp32 at its default size.

Usage: python benchmarks/detect.py [FRAMES [FOLDER OF LABELS]]
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from timing import REAL_DATA, compare, timed
from transformers import pipeline

from whodunk.core.hardware import device
from whodunk.io.images import read_picture
from whodunk.io.weights import locate_weights
from whodunk.vision.detection.kinds import PLAYER
from whodunk.vision.detection.load import load_detector
from whodunk.vision.detection.settings import DETR, DetectSettings
from whodunk.vision.detection.training.labels import read_labels
from whodunk.vision.detection.training.score import recall

SETTINGS = DetectSettings()
CLIP = 9  # frames in a batch


def main(frames: int, folder: Path) -> None:
    val = read_labels(folder)["val"]
    pictures = [val[i] for i in np.linspace(0, len(val) - 1, min(frames, len(val)), dtype=int)]
    detector = load_detector(SETTINGS)
    plain = pipeline(
        "object-detection", str(locate_weights(DETR)), dtype=torch.float32, device=device()
    )
    loading = {"batch_size": CLIP} if device().type == "cuda" else {}

    def ours(images: list[np.ndarray]) -> list[np.ndarray]:
        found = [one for i in range(0, len(images), CLIP) for one in detector(images[i : i + CLIP])]
        return [one.best(SETTINGS.candidates).boxes for one in found]

    def theirs(images: list[np.ndarray]) -> list[np.ndarray]:
        replies = plain([Image.fromarray(image) for image in images], **loading)
        ranked = (sorted(reply, key=lambda thing: -thing["score"]) for reply in replies)
        people = ([[*t["box"].values()] for t in r if t["label"] == "person"] for r in ranked)
        return [np.reshape(boxes, (-1, 4)) for boxes in people]

    for shrink in (1, 3):
        images = [np.array(Image.fromarray(read_picture(p.path)).reduce(shrink)) for p in pictures]
        truths = [picture.boxes[picture.kinds == PLAYER] / shrink for picture in pictures]
        for warm_up in (theirs, ours):  # a GPU prepares for each size of batch
            warm_up(images if loading else images[:1])
        baseline, timing = (timed(partial(work, images)) for work in (theirs, ours))
        best = [boxes[: SETTINGS.candidates] for boxes in baseline.result]
        compare(
            f"detect, {len(images)} frames of {len(images[0])} lines on {device()}",
            baseline,
            timing,
            f"Recall {recall(timing.result, truths):.3f} from {SETTINGS.candidates}; baseline "
            f"{recall(best, truths):.3f}, and {recall(baseline.result, truths):.3f} from all its "
            f"{np.mean([len(boxes) for boxes in baseline.result]):.0f}.",
        )


if __name__ == "__main__":
    labels = Path(sys.argv[2]) if len(sys.argv) > 2 else REAL_DATA / "players"
    if labels.is_dir():
        main(int(sys.argv[1]) if len(sys.argv) > 1 else CLIP, labels)
    else:
        print(f"detect: skipped, as it needs labelled frames in {labels}.")
