"""HVC: hierarchical graph-based video segmentation (Grundmann et al., CVPR 2010)."""

import numpy as np

from whodunk.tubes.motion import optical_flow, orientation_histograms
from whodunk.tubes.proposals.graph import distinct_pairs, segment_graph
from whodunk.tubes.proposals.supervoxels import Supervoxels, find_supervoxels, to_lab

VOXEL_TOLERANCE = 100
MIN_AREA_PX = 15  # of a first-level region, on average over all images
REGION_TOLERANCE = 0.1  # for a region of the least size
GROWTH = 1.2  # of the least size, and with it the tolerance, from level to level
COLOUR_BINS = 20
STILL_PX = 0.5  # each pixel's weight in the bin for no motion, so that noise has no direction


def hvc_candidates(images: np.ndarray) -> np.ndarray:
    """Boxes [N, T, 4] of every region of every level."""
    lab, flow = to_lab(images), optical_flow(images)
    least = float(MIN_AREA_PX * len(images))
    voxels = find_supervoxels(lab, flow, VOXEL_TOLERANCE, least)
    colour, motion = voxels.histogram(lab, COLOUR_BINS), _flow_histograms(voxels, flow)
    sizes, boxes, edges = voxels.sizes, voxels.boxes, voxels.neighbours
    tubes = [boxes]
    while len(edges):
        least *= GROWTH
        weights = _region_distances(colour, motion, edges)
        order = np.argsort(weights, kind="stable")
        labels = segment_graph(edges[order], weights[order], sizes, REGION_TOLERANCE * least, least)
        sizes, colour, motion = (_combine(np.add, x, labels) for x in (sizes, colour, motion))
        corners = (
            _combine(np.fmin, boxes[..., :2], labels),
            _combine(np.fmax, boxes[..., 2:], labels),
        )
        boxes, edges = np.concatenate(corners, axis=-1), distinct_pairs(labels[edges])
        tubes.append(boxes[np.bincount(labels) > 1])
    return np.concatenate(tubes)


def _flow_histograms(voxels: Supervoxels, flow: np.ndarray) -> np.ndarray:
    """[R, T, bins]: regions are compared image by image, since their motion changes."""
    count = len(voxels.sizes)
    histograms = []
    for labels, step in zip(voxels.labels, flow, strict=True):
        still = STILL_PX * np.bincount(labels.ravel(), minlength=count)
        histograms.append(np.column_stack([orientation_histograms(step, labels, count), still]))
    return np.stack(histograms, axis=1, dtype=np.float32)


def _region_distances(colour: np.ndarray, motion: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Near 0 only where both colour and motion agree."""
    together = (motion.sum(axis=-1) > 0)[edges].all(axis=1)
    by_motion = (_chi_squared(motion, edges) * together).sum(axis=1) / together.sum(axis=1).clip(1)
    return ((1 - (1 - _chi_squared(colour, edges)) * (1 - by_motion)) ** 2).astype(np.float32)


def _chi_squared(histograms: np.ndarray, edges: np.ndarray) -> np.ndarray:
    a, b = (histograms / (histograms.sum(axis=-1, keepdims=True) + 1e-9))[edges.T]
    return ((a - b) ** 2 / (a + b + 1e-9)).sum(axis=-1) / 2


def _combine(operation: np.ufunc, values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Reduce the rows that share a label."""
    members = np.bincount(labels)
    return operation.reduceat(values[np.argsort(labels)], np.cumsum(members) - members)
