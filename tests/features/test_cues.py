import numpy as np
import pytest

from whodunk.detect.candidates import Candidates
from whodunk.features.cues import CUES, cues
from whodunk.features.motion import link_costs, transitions

OFFSETS_S = np.linspace(-0.55, 0.35, 9)


def crossing(slots=2, mirrored=False):
    """Red runs past blue with the ball, which he loses at the event. Their slots keep changing."""
    pictures, boxes = np.zeros((9, 120, 300, 3), np.uint8), np.zeros((9, slots, 4), np.float32)
    red = np.arange(9) % 2
    for t in range(9):
        for slot, left, channel in ((1 - red[t], 135, 2), (red[t], 10 + 27 * t, 0)):
            left = 280 - left if mirrored else left
            boxes[t, slot] = left, 10, left + 20, 110
            pictures[t, 10:110, left : left + 20] = 255 * (np.arange(3) == channel)
    ball = np.c_[boxes[range(9), red, 0] + 10, np.full(9, 40), OFFSETS_S < -0.1]
    mask = boxes[..., 3] > 0
    found = Candidates(boxes, 0.9 * mask, mask, ball, 0 * ball, ball[:, None])
    chances = transitions(link_costs(boxes, mask, list(pictures)), mask)
    return cues(found, chances, OFFSETS_S, 300), red


def test_the_last_frame_knows_who_held_the_ball():
    values, red = crossing()
    held = values[-1, :, CUES.index("ball_held")]
    assert held[red[-1]] > 0.8 > 0.2 > held[1 - red[-1]]


@pytest.mark.parametrize("changes", [{"slots": 5}, {"mirrored": True}])
def test_padding_and_mirroring_change_no_cue(changes):
    np.testing.assert_allclose(crossing(**changes)[0][:, :2], crossing()[0], atol=1e-3)
