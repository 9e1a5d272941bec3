"""The recipe of the shipped detector."""

import logging
from pathlib import Path

import torch
from safetensors.torch import load_file

from whodunk.detect.detr import Detr
from whodunk.detect.kinds import PLAYER
from whodunk.detect.load import save_detector
from whodunk.detect.settings import DETR, MOBILENET
from whodunk.detect.small import SmallDetector
from whodunk.detect.training.augment import Views
from whodunk.detect.training.complete import complete, find_people
from whodunk.detect.training.cutouts import Cutouts
from whodunk.detect.training.fit import fit
from whodunk.detect.training.labels import Labelled
from whodunk.detect.training.loss import dense_loss
from whodunk.detect.training.scene import Scene
from whodunk.hardware import device
from whodunk.progress import progress
from whodunk.weights import locate_weights

STEPS, BATCH, RATE = 2400, 32, 1.5e-3

log = logging.getLogger(__name__)


def train_small(
    pictures: list[Labelled], rendered: list[Scene], path: str | Path, seed: int, workers: int
) -> None:
    torch.manual_seed(seed)
    given = [Scene.read(picture) for picture in pictures]
    detr = Detr(locate_weights(DETR)).to(device()).eval()
    real = complete(given, [find_people(detr, s) for s in progress(given, len(given), "pictures")])
    counts = (sum(len(scene.boxes(PLAYER)) for scene in scenes) for scenes in (given, real))
    log.info("%d players are labelled, and %d with the model's labels.", *counts)
    views = Views([*real, *rendered], Cutouts.of(real), STEPS * BATCH, seed)
    network = SmallDetector(load_file(locate_weights(MOBILENET) / "model.safetensors"))

    def loss(images: torch.Tensor, things: torch.Tensor, doubts: torch.Tensor) -> torch.Tensor:
        return dense_loss(*network.dense(images), things, doubts)

    fit(network, loss, views, BATCH, RATE, workers)
    save_detector(path, network)
