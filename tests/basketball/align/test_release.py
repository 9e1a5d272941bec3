import itertools

import numpy as np

from whodunk.basketball.alignment.release import in_order


def test_chances_equal_those_of_listing_every_order():
    random = np.random.default_rng(0)
    weights, outside, waits = random.random((3, 7)), random.random(3), [1, 2, 3]
    expected, total = np.zeros_like(weights), 0.0
    for moments in itertools.product([None, *range(7)], repeat=3):
        placed = [(shot, t) for shot, t in enumerate(moments) if t is not None]
        if all(t - before >= waits[shot] for (_, before), (shot, t) in itertools.pairwise(placed)):
            weight = np.prod(
                [outside[i] if t is None else weights[i, t] for i, t in enumerate(moments)]
            )
            total += weight
            for shot, t in placed:
                expected[shot, t] += weight
    np.testing.assert_allclose(in_order(weights, outside, waits), expected / total)
