import numpy as np

from whodunk.tubes.proposals.linking import link


def box(left):
    return [left, 10, left + 10, 30]


def tracks_of(detections, flow):
    times, lefts, scores = np.transpose(detections)
    return list(link(times.astype(int), np.array([box(x) for x in lefts]), scores, flow))


def still(count):
    return np.zeros((count, 40, 100, 2), np.float32)


def test_the_flow_bridges_a_gap_and_shapes_the_path():
    flow = still(5)
    flow[:2, ..., 0] = 20  # a dash, then a stop
    (track,) = tracks_of([(0, 0, 0.9), (4, 40, 0.9)], flow)
    np.testing.assert_allclose(track.boxes[:, 0], [0, 20, 40, 40, 40])


def test_a_missed_detection_is_bridged_and_people_stay_apart():
    steady = [(t, 70, 0.9) for t in range(5)]
    missed = [(1, 10, 0.8), (3, 14, 0.8)]
    first, second = tracks_of(sorted(steady + missed), still(5))
    assert (first.first, first.last, second.first, second.last) == (0, 4, 1, 3)
    np.testing.assert_allclose(first.boxes[:, 0], 70)
    np.testing.assert_allclose(second.boxes[1:4, 0], [10, 12, 14])


def test_one_person_detected_twice_is_one_track():
    twice = [(t, left, score) for t in range(3) for left, score in [(10, 0.9), (11, 0.5)]]
    (track,) = tracks_of(twice, still(3))
    np.testing.assert_allclose(track.boxes[:, 0], 10)
