import numpy as np
import pytest

from whodunk.vision.detection.candidates import choose_candidates
from whodunk.vision.detection.detector import Detections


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


def test_a_faint_box_does_not_fill_a_spare_place():
    assert choose_candidates([people((0, 0.9), (100, 0.05))], 3).mask.sum() == 1


def test_a_miss_is_recovered_halfway():
    clip = [people((0, 0.9), (300, 0.8)), people((0, 0.9)), people((0, 0.9), (330, 0.8))]
    found = choose_candidates(clip, 3)
    assert found.boxes[1, found.mask[1], 0].tolist() == [0, 315]
    assert found.scores[1, 1] < 0.8


def test_nobody_is_invented_between_two_different_people():
    found = choose_candidates([people((0, 0.9)), people(), people((400, 0.9))], 3)
    assert not found.mask[1].any()


def test_the_ball_keeps_its_path_past_a_better_looking_head():
    seen = [[[100, 50, 0.6]], [[900, 300, 0.4], [120, 40, 0.3]], [], [[160, 20, 0.6]]]
    found = choose_candidates([people((0, 0.9), balls=balls) for balls in seen], 1)
    assert found.ball[:, 0].tolist() == [100, 120, 0, 160]
    assert found.ball[2, 2] == 0


@pytest.mark.parametrize(("interval_s", "recovered"), [(1 / 3, True), (1 / 9, False)])
def test_how_far_a_person_can_move_depends_on_the_time_between_frames(interval_s, recovered):
    found = choose_candidates([people((0, 0.9)), people(), people((150, 0.9))], 3, interval_s)
    assert found.mask[1].any() == recovered


@pytest.mark.parametrize(("interval_s", "x"), [(1 / 3, 220), (1 / 36, 100)])
def test_how_far_the_ball_can_fly_depends_on_the_time_between_frames(interval_s, x):
    seen = [[[100, 50, 0.6]], [[220, 50, 0.6], [100, 50, 0.3]]]
    found = choose_candidates([people((0, 0.9), balls=balls) for balls in seen], 1, interval_s)
    assert found.ball[1, 0] == x
