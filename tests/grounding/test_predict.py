from dataclasses import replace

import numpy as np
import pytest
from sightings import observed
from staged import EVENT_S, OFFSETS_S, SHOOTER, jump_shot, refilmed, shifts

from whodunk.basketball.sport import BASKETBALL
from whodunk.core.boxes import iou
from whodunk.grounding.candidates import choose_candidates
from whodunk.grounding.features.cues import clip_cues
from whodunk.grounding.predict import chosen_boxes, predict, voted_boxes

SAMPLED = slice(5, 22, 2)


def choose(log_odds, mask, track=True):
    """For one clip [T, K], whose second action is the less likely."""
    both = np.array(log_odds)[None, ..., None] * [1, 0.5]
    return predict(both, np.array([1]), np.array([mask], bool), track)


def overlap_with_shooter(seen, chosen_by):
    """In each sampled frame, for whoever has most of a cue."""
    found = choose_candidates(seen, seen.times_s[SAMPLED], 8)
    values = clip_cues([BASKETBALL.cues[chosen_by]], found.tracks, EVENT_S, found.mask)
    given = choose(values[..., 0], found.mask).given[0]
    return given, iou(chosen_boxes(found.boxes, given), seen.boxes[SAMPLED, SHOOTER])


def test_a_track_outvotes_one_frame_and_padding_is_never_chosen():
    log_odds, mask = [[2, 0, 99], [0, 1, 99], [2, 0, 99], [0, 0, 99]], [[1, 1, 0]] * 3 + [[0] * 3]
    assert choose(log_odds, mask, track=False).given.tolist() == [[0, 1, 0, -1]]
    tracked = choose(log_odds, mask)
    assert tracked.given.tolist() == tracked.free.tolist() == [[0, 0, 0, -1]]
    assert tracked.free_action.tolist() == [[0, 0, 0, -1]]


def test_nobody_stands_in_for_an_actor_who_left_the_picture():
    chosen = choose([[3, 1]] * 3, [[1, 1], [1, 1], [0, 1]])
    assert chosen.given.tolist() == chosen.free.tolist() == [[0, 0, -1]]
    assert chosen.given_score[0, -1] == 0


def test_each_side_of_a_cut_has_one_actor():
    log_odds = [[4, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 2]]
    mask = [[1, 1, 0, 0]] * 2 + [[0, 0, 1, 1]] * 2
    assert choose(log_odds, mask).given.tolist() == [[0, 0, 3, 3]]


def test_the_shooter_keeps_his_box_while_a_defender_runs_across_and_hides_him():
    seen = jump_shot(defender_x=260, defender_speed=150)
    seen.scores[7:10, SHOOTER] = 0
    given, overlaps = overlap_with_shooter(seen, "ball_raised")
    assert len(set(given)) == 1
    assert overlaps.min() > 0.7


def test_the_shooter_is_found_again_after_a_cut():
    """The other camera shows him where his defender was."""
    after = OFFSETS_S > -0.1
    seen = jump_shot()
    seen = replace(refilmed(seen, shifts(55 * after, 0)), cameras=seen.cameras, takes=1 * after)
    given, overlaps = overlap_with_shooter(seen, "ball_raised")
    assert len(set(given)) == 2
    assert overlaps.min() > 0.7


def test_only_boxes_of_the_same_person_vote():
    boxes = np.array([[[[0, 0, 40, 100], [8, 0, 48, 100], [200, 0, 240, 100]]]], float)
    about = np.log([[[[3], [1], [2]]]]).reshape(1, 1, 3, 1), np.array([0]), np.ones((1, 1, 3), bool)
    np.testing.assert_allclose(voted_boxes(*about, boxes, True), [[[2, 0, 42, 100]]], atol=1e-4)
    assert voted_boxes(*about, boxes, False).tolist() == [[[0, 0, 40, 100]]]


def test_a_faint_person_with_the_ball_is_a_candidate_before_a_clear_one_without():
    times_s = np.arange(15) / 15
    boxes = np.tile([[100.0, 100, 140, 200], [400, 100, 440, 200]], (15, 1, 1))
    seen = observed(times_s, boxes, scores=np.tile([0.9, 0.35], (15, 1)))
    assert choose_candidates(seen, times_s, 1).boxes[0, 0, 0] == pytest.approx(100)
    seen.balls[:, 0] = 420, 105, 0.7
    assert choose_candidates(seen, times_s, 1).boxes[0, 0, 0] == pytest.approx(400)


def test_a_bystander_after_a_cut_gets_no_box():
    mask = [[1, 0], [0, 1]]
    assert choose([[10, 0], [0, -18]], mask).given.tolist() == [[0, -1]]
    assert choose([[10, 0], [0, 9]], mask).given.tolist() == [[0, 1]]
