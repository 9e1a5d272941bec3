from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sightings import observed, panned

from whodunk.basketball.shots.finder import Shot, ShotFinder, likeliest
from whodunk.basketball.shots.flight import Flight
from whodunk.basketball.shots.live import with_points
from whodunk.basketball.shots.network import SIGNALS
from whodunk.basketball.shots.signals import shot_signals
from whodunk.basketball.shots.train import LabelledVideo, train_shots
from whodunk.vision.fit import Schedule
from whodunk.vision.tracks import link_tracks

WIDTH = 640


def play(releases_s, length_s=7):
    """One person dribbles, and at each release throws the ball at the rim."""
    times_s = np.arange(15 * length_s) / 15
    seen = observed(times_s, np.tile([100.0, 180, 130, 260], (len(times_s), 1, 1)))
    seen.balls[:, 0] = np.c_[135 + 0 * times_s, 240 + 15 * np.sin(9 * times_s), 0.7 + 0 * times_s]
    for release_s in releases_s:
        t = times_s - release_s
        flying = (t >= 0) & (t < 1.1)
        seen.balls[flying, 0, :2] = np.c_[115 + 250 * t, 175 - 300 * t + 230 * t**2][flying]
    seen.rims[:] = 380, 110, 400, 130, 0.8
    return seen


def test_signals_are_the_same_mirrored_and_under_a_pan():
    seen = play([2])
    _, signals = shot_signals(link_tracks(seen))
    assert signals.shape == (len(seen), SIGNALS)

    def moved(x_of, **changes):
        boxes, balls, rims = seen.boxes.copy(), seen.balls.copy(), seen.rims.copy()
        boxes[..., [0, 2]] = np.sort(x_of(boxes[..., [0, 2]].T).T)
        rims[..., [0, 2]] = np.sort(x_of(rims[..., [0, 2]].T).T)
        balls[..., 0] = x_of(balls[..., 0].T).T
        return link_tracks(replace(seen, boxes=boxes, balls=balls, rims=rims, **changes))

    shifts = 20 * seen.times_s
    for tracks in moved(lambda x: WIDTH - x), moved(lambda x: x + shifts, cameras=panned(shifts)):
        np.testing.assert_allclose(shot_signals(tracks)[1], signals, atol=1e-3)


def test_an_empty_frame_has_finite_signals():
    seen = observed(np.zeros(1), np.zeros((1, 0, 4)))
    assert np.isfinite(shot_signals(link_tracks(seen))[1]).all()


def test_it_learns_releases_and_finds_each_once_in_a_long_video():
    videos = [
        LabelledVideo.of(
            play([t]), pd.DataFrame({"time_s": [t], "action": "layup", "made": 1}), True
        )
        for t in (3.0, 4.5)
    ]
    finder = ShotFinder(train_shots(videos, 0, schedule=Schedule(150, 4, 6e-3)))
    releases_s = [2, 8.7, 14.7, 20, 27]  # two lie where one part of the scan ends
    seen = play(releases_s, 30)
    peaks = finder.peaks(rows(seen))
    shots = [shot for shot in peaks if shot.confidence > 0.35]
    assert [shot.time_s for shot in shots] == pytest.approx(releases_s, abs=0.15)
    slow = seen[::3]  # five frames a second
    peaks = finder.peaks(rows(slow))
    assert sum(shot.confidence > 0.35 for shot in peaks) == len(releases_s)
    assert {shot.action for shot in shots} == {"layup"}


def test_a_ball_through_the_net_is_made_and_one_that_bounces_off_is_not():
    def made(velocity, length_s=7):
        seen = play([2], length_s)
        t = seen.times_s - 3.1
        after = (t >= 0) & (t < 0.7)
        seen.balls[after, 0, :2] = [390, 115] + t[after, None] * velocity
        return max(ShotFinder().peaks(rows(seen)), key=lambda shot: shot.confidence).made

    assert [made([3, 60]), made([70, -30]), made([3, 60], length_s=3)] == [True, False, None]


def rows(seen):
    return (seen[row : row + 1] for row in range(len(seen)))


def test_a_scan_lists_no_slow_replay_and_nothing_away_from_a_rim():
    def found(seen):
        return [s.time_s for s in ShotFinder().peaks(rows(seen)) if s.is_clear]

    seen = play([2])
    slowed = replace(seen, times_s=2 * seen.times_s)
    assert found(seen) == pytest.approx([2], abs=0.15)
    assert Flight(link_tracks(slowed), 4).is_slowed and not found(slowed)
    assert not found(replace(seen, rims=0 * seen.rims))


def test_a_ball_that_stays_away_from_the_rim_is_likely_a_pass():
    seen = play([2])
    assert not Flight(link_tracks(seen), 2).stays_away
    seen.rims[:, [0, 2]] += 200
    assert Flight(link_tracks(seen), 2).stays_away


def test_a_file_at_double_speed_has_the_same_flight():
    seen = play([2])
    fast = replace(seen, times_s=seen.times_s / 2, speed=2)
    flights = Flight(link_tracks(seen), 2), Flight(link_tracks(fast), 1)
    assert 0.9 < flights[0].descent_s < 1.1
    np.testing.assert_allclose(*(flight.class_signs() for flight in flights), atol=1e-6)


def test_a_guess_is_left_empty():
    shot = Shot(1, 0.9, np.array([0.3, 0.1, 0.1, 0.3, 0.2]), 0.55)
    assert (shot.action, shot.made) == ("", None)


def test_a_rough_time_takes_a_clear_shot_and_of_two_the_nearer():
    early, faint, late = (Shot(t, c, np.ones(5), 0.5) for t, c in [(8, 0.9), (10, 0.1), (12, 0.9)])
    assert likeliest([early, faint, late], 9.9) is early
    assert likeliest([early, faint, late], 10.1) is late
    assert likeliest([early, faint, late], 20) is None


@pytest.mark.parametrize(
    ("scores", "points", "expected"),
    [
        (0.5, 3, ("three-point", True)),
        (0.5, 0, ("two-point", False)),
        (0.5, 1, ("two-point", None)),  # it is no free throw
        (0.9, 0, ("two-point", True)),
        (0.5, None, ("two-point", None)),
    ],
)
def test_the_score_settles_a_doubtful_class_and_outcome(scores, points, expected):
    shot = with_points(Shot(1, 0.9, np.array([0, 0, 0, 0.6, 0.4]), scores), points)
    assert (shot.action, shot.made) == expected
