"""Steps of the paper's two AlexNets, against fp32 behind a plain DataLoader. For a GPU.

Usage: python benchmarks/finetune.py RESULTS GAME [STEPS]
The weights are random, and barely move so as not to diverge. Neither changes a timing.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from plain_crops import Crops, loader
from timing import compare, timed
from torchvision.models import alexnet

from whodunk.basketball.sport import BASKETBALL
from whodunk.core.hardware import device
from whodunk.grounding.features.cues import write_features
from whodunk.grounding.features.embed import embed_clips
from whodunk.grounding.features.encoder import Encoder
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.finetune import Live
from whodunk.grounding.fit import fit, make_task
from whodunk.grounding.protocol import Run
from whodunk.grounding.sources import fit_inputs
from whodunk.grounding.variants import VARIANTS
from whodunk.project.config import load_config
from whodunk.vision.backbones import load_backbone


def plain(dataset: Crops, steps: int) -> float:
    networks = [alexnet().to(device()) for _ in range(2)]
    optimiser = torch.optim.SGD([p for n in networks for p in n.parameters()], 1e-5, momentum=0.9)
    order = np.random.default_rng(0).integers(len(dataset), size=3 * steps).tolist()
    for batch in loader(dataset, batch_size=3, sampler=order, collate_fn=join, pin_memory=True):
        scores = (network(x.to(device())) for network, x in zip(networks, batch, strict=True))
        loss = sum(-each.log_softmax(1)[:, 0].mean() for each in scores)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    return loss.item()


def join(clips: list) -> list[torch.Tensor]:
    return [torch.cat(parts) for parts in zip(*clips, strict=True)]


def main(scratch: Path, results: str, game: str, steps: str = "200") -> None:
    frames, found = (Path(results, kind, f"{game}.h5") for kind in ("frames", "candidates"))
    torch.save(alexnet().state_dict(), weights := scratch / "alexnet.pth")
    given = {
        "features": {"backbone": str(weights)},
        "grounding": {"burn_in_steps": 1, "rate": 1e-9, "backbone_rate": 1e-9, "steps": steps},
    }
    config = load_config(given | {"data": ".", "recipe": "paper"})
    embed_clips(frames, found, config.features, scratch / "embeddings.h5")
    write_features(frames, found, scratch / "embeddings.h5", BASKETBALL, scratch / "features.h5")
    clips = StoredClips([scratch / "features.h5"])
    clips.training = np.ones_like(clips.training)
    run = Run(0, 1, {0: [0] * clips.mask.shape[1]}, list(range(len(clips.mask))))
    task = make_task(VARIANTS["attention"], [run], clips, BASKETBALL, config.grounding, 0)
    inputs = fit_inputs(clips, config.grounding)
    encoder = Encoder(load_backbone(str(weights)), config.features)
    dataset = Crops(frames, found, encoder.crop_px, encoder.frame_px, 0)
    plain(dataset, 2)
    baseline = timed(lambda: plain(dataset, int(steps)))
    ours = timed(lambda: fit(task, clips, inputs, Live(clips, [frames], inputs, encoder)))
    compare(f"{steps} steps of fine-tuning on {device()}", baseline, ours)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), *sys.argv[1:])
