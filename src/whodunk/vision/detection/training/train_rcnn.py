"""Training a Faster R-CNN on a user's own boxes."""

import json
import logging
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from whodunk.errors import UserError, raise_together
from whodunk.io.weights import locate_weights
from whodunk.vision.detection.files import save_detector
from whodunk.vision.detection.rcnn import FasterRcnn
from whodunk.vision.detection.settings import TrainingSettings
from whodunk.vision.detection.training.augment import MAX_ROWS, Source, Views
from whodunk.vision.detection.training.labels import Labelled
from whodunk.vision.fit import Schedule, fit

VIEW = 640, 384  # width and height
log = logging.getLogger(__name__)


def train_rcnn(
    pictures: list[Labelled],
    path: str | Path,
    settings: TrainingSettings,
    seed: int,
    workers: int,
    checkpoint: Path | None = None,
) -> list[float]:
    """Saves the detector at `path`, and gives the loss of each step."""
    crowded = [picture.path for picture in pictures if len(picture.boxes) > MAX_ROWS]
    raise_together([f"{p} is past the limit of {MAX_ROWS} boxes. Leave it out." for p in crowded])
    torch.manual_seed(seed)
    network = _pretrained(settings.backbone)
    log.info("Training on %d pictures for %d steps.", len(pictures), settings.steps)
    losses = fit(
        network,
        lambda images, objects, _: network.loss(images.float(), objects),
        Views([Source(pictures)], VIEW, seed),
        Schedule(settings.steps, settings.batch, settings.rate),
        workers,
        checkpoint,
    )
    save_detector(path, network)
    return losses


def _pretrained(backbone: str) -> FasterRcnn:
    folder = locate_weights(backbone)
    try:
        architecture = json.loads((folder / "config.json").read_bytes())["architecture"]
        return FasterRcnn(architecture, load_file(folder / "model.safetensors"))
    except (OSError, ValueError, KeyError, RuntimeError, SafetensorError):
        raise UserError(
            f"{backbone} is not a timm CNN with config.json and model.safetensors. Set "
            f"detect.training.backbone to one, such as {TrainingSettings().backbone}."
        ) from None
