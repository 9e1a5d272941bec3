import numpy as np

from whodunk.detect.candidates import choose_candidates
from whodunk.detect.detector import Detections


def people(*rows, **points):
    """Rows of left edge and score."""
    boxes = np.float32([[x, 100, x + 50, 220] for x, _ in rows]).reshape(-1, 4)
    seen = {name: np.float32(values).reshape(-1, 3) for name, values in points.items()}
    return Detections(boxes, np.float32([score for _, score in rows]), **seen)


def test_the_best_k_are_kept_in_order():
    found = choose_candidates([people((0, 0.9), (100, 0.8), (200, 0.7))], 2)
    assert found.boxes[0, :, 0].tolist() == [0, 100]
    assert found.mask.all()


def test_padding_is_zero_and_masked():
    found = choose_candidates([people((10, 0.9))], 3)
    assert found.mask.tolist() == [[True, False, False]]
    assert not found.boxes[0, 1:].any()
    assert not choose_candidates([people()], 3).mask.any()


def test_a_double_goes_but_an_overlapping_player_stays():
    found = choose_candidates([people((0, 0.9), (2, 0.8), (15, 0.7))], 3)
    assert found.boxes[found.mask][:, 0].tolist() == [0, 15]


def test_the_ball_has_no_score_where_it_is_unknown():
    found = choose_candidates([people(balls=[[5, 6, 0.5], [50, 60, 0.25]])], 1)
    assert found.ball.tolist() == [[5, 6, 0.5]]
    assert found.basket.tolist() == [[0, 0, 0]]
