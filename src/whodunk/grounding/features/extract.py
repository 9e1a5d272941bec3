"""The feature file of a game."""

from dataclasses import fields
from pathlib import Path

import numpy as np
import torch

from whodunk.core.hardware import device
from whodunk.core.parallel import side_by_side
from whodunk.core.progress import progress
from whodunk.grounding.features.cues import CUES, cues
from whodunk.grounding.features.encoder import Encoder, as_images
from whodunk.grounding.features.motion import link_costs, transitions
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.grounding.framefile import ClipFrames, read_clips
from whodunk.io import store
from whodunk.vision.backbones import load_backbone
from whodunk.vision.detection.candidates import Candidates


@torch.inference_mode()
def describe_clip(
    encoder: Encoder, clip: ClipFrames, event_s: float, candidates: Candidates
) -> dict[str, np.ndarray]:
    """A clip's rows of the feature file."""
    boxes, mask = (torch.as_tensor(a, device=device()) for a in (candidates.boxes, candidates.mask))
    crops, thumbnails = [], []
    for t, picture in enumerate(clip.images):  # one at a time: a 4K frame is 100 MB as floats
        image = as_images([picture])
        crops.append(encoder.crops(image, boxes[t : t + 1].float(), mask[t : t + 1]))
        thumbnails.append(encoder.thumbnails(image))
    appearance = encoder.describe(torch.cat(crops), mask)
    costs = link_costs(candidates.boxes, candidates.mask, clip.images, clip.interval_s)
    links = transitions(costs, candidates.mask)
    return {
        "appearance": appearance.half().cpu().numpy(),
        "scene": encoder.describe_frames(torch.cat(thumbnails)).half().cpu().numpy(),
        "cues": cues(
            candidates, links, (clip.times_s - event_s) * clip.speed, clip.images[0].shape[1]
        ),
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
    encoder = Encoder(load_backbone(settings.backbone, settings.int8), settings)
    recorded = settings.model_dump() | {"crop_px": encoder.crop_px}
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
        candidates = (
            Candidates(**{f.name: found[f.name][row] for f in fields(Candidates)})
            for row in range(clips)
        )
        inputs = zip(read_clips(frames_path), frames["clips/time_s"], candidates, strict=True)
        described = side_by_side(lambda one: describe_clip(encoder, *one), inputs, clips)
        with store.create(path, "features", earlier | {"features": recorded}) as file:
            for name in ("clips", "times_s", "sizes"):
                frames.copy(name, file)
            for name, (shape, dtype) in layout.items():
                file.create_dataset(name, (clips, *shape), dtype)
            for row, arrays in enumerate(progress(described, clips, "clips described")):
                for name, values in arrays.items():
                    file[name][row] = values
