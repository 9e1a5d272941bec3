import numpy as np
import pytest

from whodunk.grounding.confidence import MIN_CLIPS, UNCALIBRATED, calibrate, confidence, evidence

NONE = np.full_like(UNCALIBRATED, np.nan)
KNOWN = np.linspace(-1, 0.6, len(UNCALIBRATED))


def clips_of(count):
    """Signs, and the share of 9 frames that are right under the KNOWN weights."""
    rng = np.random.default_rng(0)
    signs = np.c_[np.ones(count), rng.normal(size=(count, len(KNOWN) - 1))]
    return signs, rng.binomial(9, 1 / (1 + np.exp(-signs @ KNOWN))) / 9


@pytest.mark.parametrize("start", [NONE, -KNOWN])
def test_a_known_calibration_is_recovered(start):
    np.testing.assert_allclose(calibrate(*clips_of(4000), start), KNOWN, atol=0.06)


def test_too_few_clips_give_no_confidence():
    signs, accuracy = clips_of(MIN_CLIPS - 1)
    assert np.isnan(confidence(signs, calibrate(signs, accuracy, NONE))).all()


def test_without_clips_an_earlier_calibration_stays():
    np.testing.assert_array_equal(calibrate(*clips_of(0), KNOWN), KNOWN)


def test_clips_that_are_all_right_give_no_certainty():
    signs, _ = clips_of(MIN_CLIPS)
    assert 0.6 < confidence(signs, calibrate(signs, np.ones(len(signs)), NONE)).mean() < 0.98


def test_a_rival_lowers_the_confidence_but_a_second_box_on_the_actor_does_not():
    actor, twin, rival = [0, 0, 40, 100], [2, 0, 42, 100], [90, 0, 130, 100]
    boxes = np.array([[actor, rival], [actor, rival], [actor, twin]], float)[:, None]
    log_odds = np.array([[3, -3], [3, 3], [3, 3]], float)[:, None, :, None]
    mask, first = np.ones((3, 1, 2), bool), np.zeros((3, 1), int)
    signs = evidence(log_odds, np.zeros(3, int), mask, boxes, first)
    clear, contested, doubled = confidence(signs, UNCALIBRATED)
    assert min(clear, doubled) > 0.9
    assert contested == pytest.approx(0.5)
