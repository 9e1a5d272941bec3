"""Masked features: a tube is described by the foreground in it, so scenery earns it nothing."""

import numpy as np

from whodunk.pmil.sgd import unit
from whodunk.tubes.arrayfile import Arrays
from whodunk.tubes.foreground.model import FLOOR, Foreground
from whodunk.tubes.tube import Tubes
from whodunk.tubes.whole_frame import or_whole_frame


def masked_bag(foreground: Foreground, video: Arrays, tubes: Tubes) -> Arrays:
    """Each tube's `features`, `coverage`, and `share` of the video's volume.

    A feature points along the looks of the tube's foreground and of the scene. Its length is the
    coverage: the foreground in the tube over the root of its volume, as a share of the video's
    most. That is greatest for a tube that holds all of an actor and little else.
    """
    count, width, height = video["shape"]
    tubes = or_whole_frame(tubes, width, height)
    boxes = tubes.boxes[:, video["frames"]] / np.array([width, height] * 2, np.float32)
    mass, volume = np.zeros((2, len(tubes)))
    looks = np.zeros((len(tubes), len(foreground.filter)))
    for look, strength in enumerate(foreground.strength(video)):
        masks = _masks(boxes[:, look], *strength.shape)
        mass += masks @ strength.ravel()
        volume += masks.sum(1)
        weighted = strength[..., None] ** 2 * video["maps"][look]
        looks += masks @ weighted.reshape(strength.size, -1)

    coverage = mass / np.sqrt(volume + FLOOR)
    coverage /= coverage.max() or 1
    actor = unit(unit(looks) - foreground.mean_actor)
    scene = unit(unit(video["scene"]) - foreground.mean_scene)
    features = unit(np.hstack([actor, np.broadcast_to(scene, actor.shape)])) * coverage[:, None]
    return {
        "features": features.astype(np.float16),
        "coverage": coverage,
        "share": tubes.volumes / (count * width * height),
    }


def _masks(boxes: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """[N, rows * columns], the share of each cell in each box. Boxes are shares of the frame."""

    def along(ends: np.ndarray, cells: int) -> np.ndarray:
        before = (ends[..., None] * cells - np.arange(cells, dtype=np.float32)).clip(0, 1)
        return before[:, 1] - before[:, 0]

    boxes = np.nan_to_num(boxes)
    masks = along(boxes[:, 1::2], rows)[:, :, None] * along(boxes[:, ::2], columns)[:, None]
    return masks.reshape(len(boxes), -1)
