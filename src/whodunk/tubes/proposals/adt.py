"""ADT: action proposals from dense trajectories (van Gemert et al., BMVC 2015)."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy.spatial import KDTree

from whodunk.tubes.motion import independent_motion, optical_flow, speed
from whodunk.tubes.proposals.graph import distinct_pairs, link_singly
from whodunk.tubes.proposals.trajectories import SPACING_PX, describe, track_points

NEIGHBOURS = 10
LARGE_CLUSTER = 10  # trajectories
PX_PER_IMAGE = 0.2  # what a step in time counts for among positions
NOISE_PX = 0.03
# No one threshold parts both a putting golfer and a gymnast from the background. Each pool of
# trajectories is clustered alone: (least texture, least motion in multiples of the flow's noise).
POOLS = ((0.02, 0), (0.06, 0.5), (0.005, 1.5), (0.01, 4))


def adt_candidates(images: np.ndarray) -> np.ndarray:
    """Boxes [N, T, 4] of the clusters of trajectories, by every subset of five cues."""
    flow = optical_flow(images, fine=True)
    residual = independent_motion(flow)
    tracks = track_points(images, flow, residual, min(texture for texture, _ in POOLS))
    tubes = [np.empty((0, len(images), 4), np.float32)]
    if len(tracks.times) == 0:
        return tubes[0]
    position = np.column_stack([tracks.points.mean(axis=1), PX_PER_IMAGE * tracks.times[:, 0]])
    cues = [position, *describe(tracks, images, residual)]
    boxes = np.full((len(position), len(images), 4), np.nan, np.float32)
    patches = np.tile(tracks.points, 2) + np.array([-1, -1, 1, 1]) * SPACING_PX / 2
    boxes[np.arange(len(boxes))[:, None], tracks.times] = patches

    noise = np.median(speed(residual[:, ::4, ::4]), axis=(1, 2)) + NOISE_PX
    motion = speed(tracks.steps).mean(axis=1) / noise[tracks.times].mean(axis=1)
    for least_texture, least_motion in POOLS:
        pool = (tracks.texture > least_texture) & (motion >= least_motion)
        if pool.sum() > NEIGHBOURS:
            tubes += _cluster([cue[pool] for cue in cues], boxes[pool])
    return np.concatenate(tubes)


def _cluster(cues: list[np.ndarray], boxes: np.ndarray) -> Iterator[np.ndarray]:
    """The first cue, position, decides which trajectories are neighbours."""
    _, nearest = KDTree(cues[0]).query(cues[0], NEIGHBOURS + 1)
    own = np.arange(len(boxes)).repeat(NEIGHBOURS + 1)
    edges = distinct_pairs(np.column_stack([own, nearest.ravel()]))
    distances = np.stack([_distances(cue, edges) for cue in cues], dtype=np.float32)
    distances /= distances.std(axis=1, keepdims=True) + 1e-9
    for subset in product((False, True), repeat=len(cues)):
        if any(subset):
            order = np.argsort(distances[list(subset)].sum(axis=0))
            yield link_singly(edges.take(order, axis=0), boxes, LARGE_CLUSTER)


def _distances(cue: np.ndarray, edges: np.ndarray) -> np.ndarray:
    parts = np.array_split(edges, len(edges) // 1024 + 1)  # each fits in the cache
    gaps = (cue[part[:, 0]] - cue[part[:, 1]] for part in parts)
    return np.sqrt(np.concatenate([np.einsum("ed,ed->e", gap, gap) for gap in gaps]))
