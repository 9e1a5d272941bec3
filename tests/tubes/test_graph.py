from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from whodunk.tubes.motion import independent_motion
from whodunk.tubes.proposals.graph import distinct_pairs, link_singly, merge_greedily, segment_graph
from whodunk.tubes.proposals.supervoxels import find_supervoxels


def cells(count):
    """Node n is a unit square on image n alone, so a tube shows its members."""
    boxes = np.full((count, count, 4), np.nan, np.float32)
    boxes[range(count), range(count)] = 0, 0, 1, 1
    return boxes


def members(tubes):
    return [set(np.flatnonzero(np.isfinite(tube[:, 0]))) for tube in tubes]


@pytest.mark.parametrize(
    "tolerance, min_size, expected",
    [(0.5, 1, [0, 1, 2, 3]), (3, 1, [0, 0, 1, 1]), (20, 1, [0, 0, 0, 0]), (0.5, 2, [0, 0, 1, 1])],
)
def test_segmentation_follows_tolerance_and_least_size(tolerance, min_size, expected):
    edges, weights = np.int32([[0, 1], [2, 3], [1, 2]]), np.float32([1, 1, 9])
    labels = segment_graph(edges, weights, np.ones(4, int), float(tolerance), float(min_size))
    assert labels.tolist() == expected


@pytest.mark.parametrize("large", [1, 3])
def test_single_linkage_equals_scipys(large):
    distances = pdist(np.random.default_rng(0).random((30, 2)))
    edges = np.int32(list(combinations(range(30), 2)))[np.argsort(distances)]
    clusters, expected = [{n} for n in range(30)], []
    for a, b in linkage(distances, "single")[:, :2].astype(int):
        clusters.append(clusters[a] | clusters[b])
        if min(len(clusters[a]), len(clusters[b])) >= large:
            expected.append(clusters[-1])
    assert members(link_singly(edges, cells(30), large)) == expected


def test_greedy_merging_equals_brute_force():
    rng = np.random.default_rng(0)
    edges = distinct_pairs(rng.integers(0, 14, (40, 2)))
    shares, sizes = rng.dirichlet(np.ones(5), 14).astype(np.float32), rng.integers(1, 30, 14)

    def similarity(pair):
        a, b = (np.average(shares[list(r)], axis=0, weights=sizes[list(r)]) for r in pair)
        both = list(pair[0] | pair[1])
        size = sizes[both].sum()
        return np.minimum(a, b).sum() - 0.004 * size - 0.001 * (len(both) - size)

    def touch(a, b):
        return any({*edge} & a and {*edge} & b for edge in edges)

    regions, expected = [{n} for n in range(14)], []
    while pairs := [pair for pair in combinations(regions, 2) if touch(*pair)]:
        a, b = max(pairs, key=similarity)
        regions = [region for region in regions if region not in (a, b)] + [a | b]
        expected.append(a | b)
    assert members(merge_greedily(edges, shares, sizes, cells(14), 0.004, 0.001)) == expected


def test_supervoxels_follow_the_flow():
    volume = np.zeros((3, 8, 20, 1), np.uint8)
    for t in range(3):
        volume[t, 2:5, 6 * t : 6 * t + 3] = 255  # never overlaps its last place
    flow = np.where(volume, np.float32([6, 0]), 0)
    voxels = find_supervoxels(volume, flow, tolerance=1, min_size=1)
    assert sorted(voxels.sizes) == [27, 453]
    square = voxels.boxes[voxels.sizes.argmin()]
    assert square.tolist() == [[0, 2, 3, 5], [6, 2, 9, 5], [12, 2, 15, 5]]
    assert voxels.histogram(volume, 2)[voxels.sizes.argmin()].tolist() == [0, 27]


def test_an_actor_does_not_bend_the_cameras_fit():
    y, x = np.mgrid[:60, :90].astype(np.float32)
    camera = np.stack([3 + 0.03 * x - 0.01 * y, -1 + 0.03 * y], axis=-1)[None]
    actor = np.zeros_like(camera)
    actor[0, 10:50, 10:40] = 5, -4
    np.testing.assert_allclose(independent_motion(camera + actor), actor, atol=0.01)
