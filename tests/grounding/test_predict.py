import itertools

import numpy as np

from whodunk.grounding.predict import over_all_tracks, predict


def test_tracks_match_enumeration():
    rng = np.random.default_rng(0)
    log_odds, probabilities = rng.normal(size=(1, 4, 3, 2)), rng.random((1, 3, 3, 3))
    expected = np.full_like(log_odds, -np.inf)
    for path in itertools.product(range(3), repeat=4):
        total = (
            log_odds[0, range(4), path].sum(0)
            + np.log(probabilities[0, range(3), path[:-1], path[1:]]).sum()
        )
        expected[0, range(4), path] = np.logaddexp(expected[0, range(4), path], total)
    np.testing.assert_allclose(over_all_tracks(log_odds, probabilities), expected)


def test_a_track_outvotes_one_frame_and_padding_is_never_chosen():
    log_odds = np.array([[2, 0, 99], [0, 1, 99], [2, 0, 99], [0, 0, 99]])[None, ..., None] * [
        1,
        0.5,
    ]
    mask = np.array([[[1, 1, 0]] * 3 + [[0, 0, 0]]], bool)
    links = np.tile(np.eye(3), (1, 3, 1, 1))
    alone, tracked = (
        predict(log_odds, np.array([1]), mask, links, track) for track in (False, True)
    )
    assert alone.given.tolist() == [[0, 1, 0, -1]]
    assert tracked.given.tolist() == tracked.free.tolist() == [[0, 0, 0, -1]]
    assert tracked.free_action.tolist() == [[0, 0, 0, -1]]
