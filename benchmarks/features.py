"""Crop features, against the same network in fp32 behind a plain DataLoader.

Usage: python benchmarks/features.py RESULTS GAME [GAME ...]
Each side loads its network and reads the frames. Only whodunk's also writes a file.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import h5py
import torch
from plain_crops import Crops, in_bands, loader
from timing import compare, timed
from transformers import Dinov2Model, logging

from whodunk.core.hardware import device
from whodunk.grounding.features.embed import embed_clips
from whodunk.grounding.features.encoder import Encoder
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.io.weights import locate_weights
from whodunk.vision.backbones import load_backbone

SETTINGS = FeatureSettings()


@torch.inference_mode()
def plain(dataset: Crops) -> torch.Tensor:
    weights = locate_weights(SETTINGS.backbone)
    network = Dinov2Model.from_pretrained(weights, dtype=torch.float32).to(device())
    vectors = []
    for crops, images in loader(dataset, batch_size=None):
        network(images.to(device()))
        for batch in crops.split(32 if device().type == "cpu" else len(crops)):
            tokens = network(batch.to(device())).last_hidden_state
            vectors.append(in_bands(tokens, dataset.crop_px, SETTINGS.bands).cpu())
    return torch.cat(vectors)


def main(results: str, *games: str) -> None:
    logging.disable_progress_bar()
    for int8 in (False, True):  # pays for the imports of both sides
        encoder = Encoder(load_backbone(SETTINGS.backbone, int8), SETTINGS)
    for game in games:
        frames, found = (Path(results, kind, f"{game}.h5") for kind in ("frames", "candidates"))
        dataset = Crops(frames, found, encoder.crop_px, encoder.frame_px, encoder.context)
        baseline = timed(partial(plain, dataset))
        with tempfile.NamedTemporaryFile(suffix=".h5") as output:
            ours = timed(partial(embed_clips, frames, found, SETTINGS, output.name))
            with h5py.File(output.name) as file:
                vectors = file["appearance"][()][dataset.mask]
        cosine = torch.cosine_similarity(baseline.result, torch.from_numpy(vectors).float()).mean()
        stage = f"features, {len(vectors)} crops of {game} on {device()}"
        compare(stage, baseline, ours, f"Mean cosine {cosine:.4f}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
