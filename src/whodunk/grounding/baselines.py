"""Ways to pick the actor that learn nothing."""

import numpy as np

from whodunk.core.boxes import area, centres
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.targets import HIT_IOU, Truth
from whodunk.grounding.variants import CEILING, CENTRAL, LARGEST, RANDOM


def baseline_hits(clips: StoredClips, truth: Truth) -> dict[str, np.ndarray]:
    """Each one's chance of being right in each frame: [clips, T]."""
    right = truth.overlaps > HIT_IOU
    middle = clips.array("sizes")[:, None, None] / 2
    distance = np.linalg.norm(centres(clips.boxes) - middle, axis=-1)
    return {
        RANDOM: right.sum(-1) / np.maximum(clips.mask.sum(-1), 1),
        LARGEST: truth.hits(np.where(clips.mask, area(clips.boxes), -1).argmax(-1)),
        CENTRAL: truth.hits(np.where(clips.mask, distance, np.inf).argmin(-1)),
        CEILING: right.any(-1),
    }
