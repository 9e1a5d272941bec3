"""Crop features, against the same network in fp32 behind a plain DataLoader.

Usage: python benchmarks/features.py RESULTS GAME [BACKBONE] [PASSES]
"""

import sys
from pathlib import Path

import h5py
import torch
from plain_crops import Crops, loader
from timing import compare, timed
from transformers import Dinov2Model

from whodunk.detect.candidates import Candidates
from whodunk.features.backbones import load_backbone
from whodunk.features.encoder import Encoder
from whodunk.features.extract import describe_clip
from whodunk.features.settings import FeatureSettings
from whodunk.framefile import read_clips
from whodunk.hardware import device
from whodunk.weights import locate_weights


def main(results: str, game: str, backbone: str = FeatureSettings().backbone, passes="1") -> None:
    frames, found = (Path(results, kind, f"{game}.h5") for kind in ("frames", "candidates"))
    encoder = Encoder(load_backbone(backbone), FeatureSettings())
    network = Dinov2Model.from_pretrained(locate_weights(backbone), dtype=torch.float32).to(
        device()
    )
    dataset = Crops(frames, found, encoder.crop_px, encoder.frame_px, encoder.context)
    with h5py.File(found) as file:
        candidates = [Candidates(**{k: v[n] for k, v in file.items()}) for n in range(len(dataset))]

    def ours(rows: list[int]) -> torch.Tensor:
        vectors = [
            describe_clip(encoder, clip, 0, candidates[row])["appearance"][candidates[row].mask]
            for row, clip in zip(rows, read_clips(frames, rows), strict=True)
        ]
        return torch.cat([torch.from_numpy(v) for v in vectors]).float()

    @torch.inference_mode()
    def plain(rows: list[int]) -> torch.Tensor:
        vectors = []
        for crops, images in loader(dataset, batch_size=None, sampler=rows):
            network(images.to(device()))
            tokens = network(crops.to(device())).last_hidden_state[:, 1:].transpose(1, 2)
            maps = tokens.unflatten(2, [side // 14 for side in encoder.crop_px])
            vectors.append(torch.nn.functional.adaptive_avg_pool2d(maps, (4, 1)).flatten(1).cpu())
        return torch.cat(vectors)

    ours([0]), plain([0])
    rows = list(range(len(dataset))) * int(passes)
    a, b = timed(lambda: plain(rows)), timed(lambda: ours(rows))
    cosine = torch.cosine_similarity(a.result, b.result).mean()
    compare(f"features of {len(a.result)} crops on {device()}", a, b, f"Mean cosine {cosine:.3f}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
