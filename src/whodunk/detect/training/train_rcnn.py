"""Training a Faster R-CNN on a user's own boxes."""

import json
import logging
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from whodunk.detect.load import save_detector
from whodunk.detect.rcnn import FasterRcnn
from whodunk.detect.settings import TrainingSettings
from whodunk.detect.training.augment import MOST_ROWS, Views
from whodunk.detect.training.cutouts import Cutouts
from whodunk.detect.training.fit import fit
from whodunk.detect.training.labels import Labelled
from whodunk.errors import UserError, raise_together
from whodunk.weights import locate_weights

log = logging.getLogger(__name__)


def train_rcnn(
    pictures: list[Labelled], path: str | Path, settings: TrainingSettings, seed: int, workers: int
) -> list[float]:
    """Saves the detector at `path`, and gives the loss of each step."""
    crowded = [picture.path for picture in pictures if len(picture.boxes) > MOST_ROWS]
    raise_together([f"{p} is past the limit of {MOST_ROWS} boxes. Leave it out." for p in crowded])
    torch.manual_seed(seed)
    network = _pretrained(settings.backbone)
    log.info("Training on %d pictures for %d steps.", len(pictures), settings.steps)
    views = Views(pictures, Cutouts([], []), settings.steps * settings.batch, seed)
    losses = fit(
        network,
        lambda images, things, _: network.loss(images, things),
        views,
        settings.batch,
        settings.rate,
        workers,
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
