"""The recipe of the shipped detector."""

import logging
from pathlib import Path

import torch
from safetensors.torch import load_file

from whodunk.core.hardware import device
from whodunk.core.progress import progress
from whodunk.io.weights import locate_weights
from whodunk.vision.detection.detr import Detr
from whodunk.vision.detection.kinds import PLAYER
from whodunk.vision.detection.load import save_detector
from whodunk.vision.detection.settings import DETR, MOBILENET
from whodunk.vision.detection.small import SmallDetector
from whodunk.vision.detection.training.augment import Views
from whodunk.vision.detection.training.copy_paste import Cutouts
from whodunk.vision.detection.training.example import Example
from whodunk.vision.detection.training.fit import fit
from whodunk.vision.detection.training.labels import Labelled
from whodunk.vision.detection.training.loss import dense_loss
from whodunk.vision.detection.training.pseudo_labels import complete, find_people

STEPS, BATCH, RATE = 2400, 32, 1.5e-3

log = logging.getLogger(__name__)


def train_small(
    pictures: list[Labelled], rendered: list[Example], path: str | Path, seed: int, workers: int
) -> None:
    torch.manual_seed(seed)
    given = [Example.read(picture) for picture in pictures]
    detr = Detr(locate_weights(DETR)).to(device()).eval()
    real = complete(given, [find_people(detr, s) for s in progress(given, len(given), "pictures")])
    counts = (sum(len(example.boxes(PLAYER)) for example in examples) for examples in (given, real))
    log.info("%d players are labelled, and %d with the model's labels.", *counts)
    views = Views([*real, *rendered], Cutouts.of(real), STEPS * BATCH, seed)
    network = SmallDetector(load_file(locate_weights(MOBILENET) / "model.safetensors"))

    def loss(images: torch.Tensor, objects: torch.Tensor, ignored: torch.Tensor) -> torch.Tensor:
        return dense_loss(*network.dense(images), objects, ignored)

    fit(network, loss, views, BATCH, RATE, workers)
    save_detector(path, network)
