"""Three ways to merge the nodes of a graph, best edge first.

They share one file because numba's cache does not see a change to a function in another.
"""

import numba
import numpy as np


def distinct_pairs(pairs: np.ndarray) -> np.ndarray:
    """The edges [E, 2] of a graph: each unordered pair of two different nodes, once."""
    a, b = pairs.compress(pairs[:, 0] != pairs[:, 1], axis=0).astype(np.int64).T
    codes = np.unique(np.minimum(a, b) << 32 | np.maximum(a, b))
    return np.stack([codes >> 32, codes & 0xFFFFFFFF], axis=1).astype(np.int32)


@numba.njit(cache=True)
def segment_graph(
    edges: np.ndarray, weights: np.ndarray, sizes: np.ndarray, tolerance: float, min_size: float
) -> np.ndarray:
    """Felzenszwalb and Huttenlocher's segmentation: a label from 0 for each node.

    `edges [E, 2]` come sorted by weight. Two parts join when their edge is no heavier than the
    heaviest inside either, plus `tolerance` over that part's size. Then parts under `min_size`
    join their nearest neighbour.
    """
    parent = np.arange(len(sizes), dtype=np.int32)
    size = sizes.astype(np.float32)
    limit = np.float32(tolerance) / size
    for absorb_small in (False, True):
        for edge in range(len(edges)):
            a, b = _root(parent, edges[edge, 0]), _root(parent, edges[edge, 1])
            if a == b:
                continue
            if absorb_small:
                joins = min(size[a], size[b]) < min_size
            else:
                joins = weights[edge] <= min(limit[a], limit[b])
            if joins:
                if size[a] < size[b]:
                    a, b = b, a
                parent[b] = a
                size[a] += size[b]
                limit[a] = weights[edge] + tolerance / size[a]

    labels = np.empty_like(parent)
    count = 0
    for node in range(len(parent)):
        if parent[node] == node:
            labels[node] = count
            count += 1
    for node in range(len(parent)):
        labels[node] = labels[_root(parent, node)]
    return labels


@numba.njit(cache=True)
def merge_greedily(
    edges: np.ndarray,
    histograms: np.ndarray,
    sizes: np.ndarray,
    boxes: np.ndarray,
    size_cost: float,
    gap_cost: float,
) -> np.ndarray:
    """Selective search: join the most similar neighbours until none are left. A tube a merge.

    Similarity is the intersection of `histograms [R, B]`, less `size_cost` for each voxel of the
    pair, less `gap_cost` for each voxel of their joint tube that neither fills.
    """
    edges, histograms, sizes, boxes = edges.copy(), histograms.copy(), sizes.copy(), boxes.copy()
    tubes = np.empty_like(boxes)
    similarity = np.full(len(edges), np.nan)  # NaN until computed
    linked_at = np.full(len(sizes), -1)
    live, merges = len(edges), 0
    while live:
        best = 0
        for edge in range(live):
            if np.isnan(similarity[edge]):
                a, b = edges[edge, 0], edges[edge, 1]
                shared = 0.0
                for k in range(histograms.shape[1]):
                    shared += min(histograms[a, k], histograms[b, k])
                size = sizes[a] + sizes[b]
                gap = _enclose(boxes[a], boxes[b], tubes[merges]) - size
                similarity[edge] = shared - size_cost * size - gap_cost * gap
            if similarity[edge] > similarity[best]:
                best = edge

        a, b = edges[best, 0], edges[best, 1]
        sizes[a] += sizes[b]
        for k in range(histograms.shape[1]):
            histograms[a, k] += (histograms[b, k] - histograms[a, k]) * sizes[b] / sizes[a]
        _enclose(boxes[a], boxes[b], tubes[merges])
        _enclose(boxes[a], boxes[b], boxes[a])

        # Give b's edges to a, and keep one to each neighbour.
        linked_at[a] = linked_at[b] = merges
        kept = 0
        for edge in range(live):
            near, far, value = edges[edge, 0], edges[edge, 1], similarity[edge]
            if far in (a, b):
                near, far = far, near
            if near in (a, b):
                if linked_at[far] == merges:
                    continue
                near, value, linked_at[far] = a, np.nan, merges
            edges[kept, 0], edges[kept, 1], similarity[kept] = near, far, value
            kept += 1
        live, merges = kept, merges + 1
    return tubes[:merges]


@numba.njit(cache=True)
def link_singly(edges: np.ndarray, boxes: np.ndarray, large: int) -> np.ndarray:
    """Single linkage along sorted `edges`. A tube for each merge of two `large` clusters."""
    boxes = boxes.copy()
    parent = np.arange(len(boxes), dtype=np.int32)
    size = np.ones_like(parent)
    tubes = np.empty_like(boxes[: len(boxes) // large])
    count = 0
    for edge in range(len(edges)):
        a, b = _root(parent, edges[edge, 0]), _root(parent, edges[edge, 1])
        if a == b:
            continue
        if size[a] < size[b]:
            a, b = b, a
        if size[b] >= large:
            _enclose(boxes[a], boxes[b], tubes[count])
            count += 1
        _enclose(boxes[a], boxes[b], boxes[a])
        parent[b] = a
        size[a] += size[b]
    return tubes[:count]


@numba.njit(cache=True, inline="always")
def _root(parent: np.ndarray, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@numba.njit(cache=True)
def _enclose(a: np.ndarray, b: np.ndarray, hull: np.ndarray) -> float:
    """Write the tube around tubes `a` and `b` into `hull`, and return its volume."""
    volume = 0.0
    for t in range(len(hull)):
        for k in range(2):
            hull[t, k] = np.fmin(a[t, k], b[t, k])
            hull[t, k + 2] = np.fmax(a[t, k + 2], b[t, k + 2])
        if not np.isnan(hull[t, 0]):
            volume += (hull[t, 2] - hull[t, 0]) * (hull[t, 3] - hull[t, 1])
    return volume
