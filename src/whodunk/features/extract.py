"""The feature file of a game."""

from dataclasses import fields
from pathlib import Path

import numpy as np
import torch

from whodunk import store
from whodunk.detect.candidates import Candidates
from whodunk.features.backbones import load_backbone
from whodunk.features.cues import CUES, cues_and_links
from whodunk.features.encoder import Encoder
from whodunk.features.settings import FeatureSettings
from whodunk.framefile import read_clips
from whodunk.hardware import device
from whodunk.progress import progress


@torch.inference_mode()
def describe_clip(
    encoder: Encoder, pictures: list[np.ndarray], candidates: Candidates
) -> dict[str, np.ndarray]:
    """A clip's rows of the feature file."""
    images = torch.from_numpy(np.stack(pictures)).to(device()).permute(0, 3, 1, 2).float()
    boxes, mask = (torch.as_tensor(a, device=device()) for a in (candidates.boxes, candidates.mask))
    appearance = encoder.describe(encoder.crops(images, boxes.float(), mask), mask)
    cues, links = cues_and_links(candidates, pictures)
    return {
        "appearance": appearance.half().cpu().numpy(),
        "scene": encoder.describe_frames(encoder.thumbnails(images)).half().cpu().numpy(),
        "cues": cues,
        "links": links,
        "boxes": candidates.boxes,
        "mask": candidates.mask,
    }


def extract_features(
    frames_path: str | Path,
    candidates_path: str | Path,
    settings: FeatureSettings,
    path: str | Path,
) -> None:
    encoder = Encoder(load_backbone(settings.backbone), settings)
    with (
        store.read(frames_path, "frames") as frames,
        store.read(candidates_path, "candidates") as found,
    ):
        clips, count, slots = found["mask"].shape
        earlier = store.settings_of(found)
        layout = {
            "appearance": ((count, slots, encoder.dim), np.float16),
            "scene": ((count, encoder.backbone.dim), np.float16),
            "cues": ((count, slots, len(CUES)), np.float32),
            "links": ((count - 1, slots, slots), np.float32),
            "boxes": ((count, slots, 4), np.float32),
            "mask": ((count, slots), bool),
        }
        with store.create(path, "features", earlier | {"features": settings.model_dump()}) as file:
            for name in ("clips", "times_s", "sizes"):
                frames.copy(name, file)
            for name, (shape, dtype) in layout.items():
                file.create_dataset(name, (clips, *shape), dtype)
            for row, clip in enumerate(progress(read_clips(frames_path), clips, "clips described")):
                candidates = Candidates(**{f.name: found[f.name][row] for f in fields(Candidates)})
                for name, values in describe_clip(encoder, clip.images, candidates).items():
                    file[name][row] = values
