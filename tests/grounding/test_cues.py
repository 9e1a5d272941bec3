import numpy as np
import pytest
from miniature import save_tiny_backbone
from whodunk.grounding.features.motion import link_costs, transitions
from whodunk.vision.detection.candidates import Candidates

from whodunk.grounding.features.cues import CUES, cues
from whodunk.grounding.features.embed import describe_clip
from whodunk.grounding.features.encoder import Encoder
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.grounding.framefile import ClipFrames
from whodunk.vision.backbones import load_backbone

OFFSETS_S = np.linspace(-0.55, 0.35, 9)


def scene(slots=2, mirrored=False):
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
    return Candidates(boxes, 0.9 * mask, mask, ball, 0 * ball, ball[:, None]), list(pictures), red


def crossing(**changes):
    found, pictures, red = scene(**changes)
    probabilities = transitions(link_costs(found.boxes, found.mask, pictures), found.mask)
    return cues(found, probabilities, OFFSETS_S, 300), red


def test_the_last_frame_knows_who_held_the_ball():
    values, red = crossing()
    held = values[-1, :, CUES.index("ball_held")]
    assert held[red[-1]] > 0.8 > 0.2 > held[1 - red[-1]]


@pytest.mark.parametrize("changes", [{"slots": 5}, {"mirrored": True}])
def test_padding_and_mirroring_change_no_cue(changes):
    np.testing.assert_allclose(crossing(**changes)[0][:, :2], crossing()[0], atol=1e-3)


@pytest.mark.parametrize("frames", [3, 9, 36])
def test_a_run_costs_the_same_however_often_it_is_sampled(frames):
    left = 135 * np.arange(frames) / frames
    boxes = np.stack([left, 0 * left, left + 20, 0 * left + 100], -1)[:, None]
    pictures = [np.zeros((120, 300, 3), np.uint8)] * frames
    costs = link_costs(boxes, np.ones((frames, 1), bool), pictures, 1 / frames)
    np.testing.assert_allclose(costs, 1, rtol=1e-5)


@pytest.mark.parametrize("speed", [0.5, 2])
def test_a_play_has_the_same_cues_at_any_playback_speed(tmp_path, speed):
    backbone = load_backbone(str(save_tiny_backbone(tmp_path / "backbone")))
    found, pictures, _ = scene()
    clip = ClipFrames(5 + OFFSETS_S / speed, pictures, speed)
    described = describe_clip(Encoder(backbone, FeatureSettings()), clip, 5, found)
    np.testing.assert_allclose(described["cues"], crossing()[0], atol=0.01)
