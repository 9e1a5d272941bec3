from dataclasses import replace

import numpy as np
import pytest
from staged import (
    BYSTANDER,
    DEFENDER,
    EVENT_S,
    OFFSETS_S,
    SHOOTER,
    WIDTH,
    jump_shot,
    refilmed,
    shifts,
)

from whodunk.basketball.sport import BASKETBALL
from whodunk.grounding import format1
from whodunk.grounding.features.cues import clip_cues
from whodunk.project.sports import SPORTS
from whodunk.vision.cues import Event
from whodunk.vision.tracks import link_tracks

SHOT = jump_shot()


def cues_of(seen):
    event = Event(link_tracks(seen), EVENT_S)
    return {name: cue(event) for name, cue in BASKETBALL.cues.items()}


@pytest.mark.parametrize("name", ["ball_held", "ball_raised", "any_ball_raised", "behind_ball"])
def test_the_one_with_the_ball_at_his_hands_scores_highest(name):
    values = cues_of(SHOT)[name]
    assert values[SHOOTER] > 0.25 + max(values[DEFENDER], values[BYSTANDER])


def test_the_untrained_start_picks_the_shooter():
    values = cues_of(SHOT)
    assert sum(w * values[name] for name, w in BASKETBALL.start.items()).argmax() == SHOOTER


def test_distance_from_the_ball_ranks_those_who_do_not_have_it():
    assert cues_of(SHOT)["ball_distance"].argsort().tolist() == [SHOOTER, DEFENDER, BYSTANDER]


def test_the_defender_is_beyond_the_ball():
    values = cues_of(SHOT)
    assert values["behind_ball"][DEFENDER] < 0 < values["behind_ball"][SHOOTER]
    assert values["near_basket"].argmax() == BYSTANDER


@pytest.mark.parametrize("name", ["jumped", "reached"])
def test_a_pan_is_no_jump(name):
    """The camera follows the shooter, so in the picture he stands and the others sink."""
    followed = refilmed(SHOT, shifts(-80 * OFFSETS_S, 200 - SHOT.boxes[:, SHOOTER, 1]))
    assert np.ptp(followed.boxes[:, SHOOTER, 1]) < 1e-6
    values = cues_of(followed)[name]
    assert values[SHOOTER] > 0.25
    np.testing.assert_allclose(values[[DEFENDER, BYSTANDER]], 0, atol=1e-6)


@pytest.mark.parametrize(
    "seen",
    [
        pytest.param(refilmed(SHOT, np.array([[-1, 0, WIDTH], [0, 1, 0], [0, 0, 1]])), id="mirror"),
        pytest.param(replace(refilmed(SHOT, np.diag([3, 3, 1])), size=3 * SHOT.size), id="larger"),
        pytest.param(replace(SHOT, times_s=EVENT_S + 2 * OFFSETS_S, speed=0.5), id="slow motion"),
    ],
)
def test_a_play_has_the_same_cues_in_any_broadcast(seen):
    expected = cues_of(SHOT)
    for name, values in cues_of(seen).items():
        np.testing.assert_allclose(values, expected[name], atol=1e-4, err_msg=name)


def test_without_a_ball_nobody_has_it():
    values = cues_of(replace(SHOT, balls=0 * SHOT.balls, rims=0 * SHOT.rims))
    for name in ("ball_raised", "any_ball_raised", "ball_distance", "behind_ball", "near_basket"):
        assert np.ptp(values[name]) < 1e-9, name


@pytest.mark.parametrize(
    "seen",
    [
        pytest.param(replace(SHOT, balls=0 * SHOT.balls, rims=0 * SHOT.rims), id="no ball or rim"),
        pytest.param(SHOT[:1], id="one frame"),
        pytest.param(replace(SHOT, takes=np.arange(len(SHOT))), id="all cuts"),
        pytest.param(replace(SHOT, scores=SHOT.scores * [1, 0, 0]), id="alone"),
        pytest.param(replace(SHOT, scores=0 * SHOT.scores), id="nobody"),
    ],
)
def test_every_cue_is_finite_and_padding_is_zero(seen):
    tracks = link_tracks(seen)
    mask = np.arange(len(tracks) + 2)[None] < len(tracks)
    values = clip_cues(BASKETBALL.cues.values(), tracks, EVENT_S, mask)
    assert np.isfinite(values).all()
    assert not values[~mask].any()


@pytest.mark.parametrize("sport", SPORTS.values(), ids=SPORTS)
def test_a_sport_has_the_cues_of_its_start_and_of_released_models(sport):
    assert {*sport.start, *format1.CUES} <= set(sport.cues)
