import numpy as np
import pytest
from sightings import observed, panned

from whodunk.vision.tracker import Tracker
from whodunk.vision.tracks import link_tracks

TIMES_S = np.arange(30) / 15


def people(*lefts):
    """Boxes [N, K, 4] of people who are 100 pixels tall, from the left edge of each."""
    left = np.stack([each + 0 * TIMES_S for each in lefts], 1)
    return np.stack([left, 0 * left + 100, left + 40, 0 * left + 200], -1)


def identities(boxes, **about):
    """[K, N]: each person's track in each frame."""
    ids, frames = Tracker().update(observed(TIMES_S, boxes, **about)), np.arange(len(boxes))
    return ids[frames, (frames + np.arange(boxes.shape[1])[:, None]) % boxes.shape[1]]


def test_team_mates_who_cross_keep_their_identities():
    ids = identities(people(100 + 150 * TIMES_S, 390 - 150 * TIMES_S))
    assert (ids == [[0], [1]]).all()


def test_opponents_who_meet_and_turn_back_are_told_apart_by_their_kits():
    apart = 120 * np.abs(TIMES_S - 1)
    boxes = people(300 - apart, 300 + apart)
    assert (identities(boxes, kits=[40, 200]) == [[0], [1]]).all()
    assert identities(boxes)[:, -1].tolist() == [1, 0]  # by motion alone they would swap


@pytest.mark.parametrize(("missed", "tracks"), [(5, 1), (12, 2)])
def test_a_lost_person_is_known_again_only_soon_after(missed, tracks):
    scores = np.full((30, 1), 0.9)
    scores[10 : 10 + missed] = 0
    (ids,) = identities(people(100 + 150 * TIMES_S), scores=scores)
    assert (ids[10 : 10 + missed] == -1).all() and len({*ids} - {-1}) == tracks


def test_a_newcomer_does_not_inherit_the_track_of_one_who_left():
    scores = 0.9 * np.c_[TIMES_S < 1, TIMES_S >= 1]
    ids = identities(people(50, 500), scores=scores)
    assert (ids[0, 0], ids[1, -1]) == (0, 1)


def test_a_faint_detection_continues_a_track_but_starts_none():
    scores = np.full((30, 2), 0.15)
    scores[0, 0] = 0.9
    assert (identities(people(50, 500), scores=scores) == [[0], [-1]]).all()


def test_a_cut_ends_every_track():
    seen = observed(TIMES_S, people(100, 300), takes=(TIMES_S >= 1).astype(int))
    tracks = link_tracks(seen)
    assert tracks.takes.tolist() == [0, 0, 1, 1]
    assert tracks.at(np.array([0.95, 0.99]))[1].tolist() == [[1, 1, 0, 0], [0, 0, 1, 1]]


def test_a_jerk_of_the_camera_does_not_hand_a_track_to_the_next_player():
    shifts = 60.0 * (TIMES_S >= 1)
    boxes = people(100 + shifts, 160 + shifts, 220 + shifts)
    assert (identities(boxes, cameras=panned(shifts)) == [[0], [1], [2]]).all()
    tracks = link_tracks(observed(TIMES_S, boxes, cameras=panned(shifts)))
    np.testing.assert_allclose(tracks.boxes, boxes.swapaxes(0, 1), atol=1e-6)  # it is not smoothed


def test_jitter_is_smoothed():
    boxes = people(100 + 90 * TIMES_S)
    shaky = boxes + 3 * (-1) ** np.arange(30)[:, None, None]
    (track,) = link_tracks(observed(TIMES_S, shaky)).boxes
    np.testing.assert_allclose(track[2:-2], boxes[2:-2, 0], atol=0.5)


def test_a_runner_has_a_box_while_he_is_not_detected():
    boxes, scores = people(100 + 90 * TIMES_S), np.full((30, 1), 0.9)
    scores[12:17] = 0
    (track,) = link_tracks(observed(TIMES_S, boxes, scores=scores)).boxes
    np.testing.assert_allclose(track, boxes[:, 0], atol=0.2)


def test_a_track_lasts_at_one_frame_a_second():
    assert len(link_tracks(observed(np.arange(30.0), people(100 + 75 * TIMES_S)))) == 1


def test_nobody_gives_no_tracks():
    tracks = link_tracks(observed(TIMES_S, people(100), scores=0))
    assert tracks.at(TIMES_S[:2])[0].shape == (2, 0, 4) and not tracks.ball.any()
