import cv2
import numpy as np
import pytest
import torch
from sightings import panned

from whodunk.io.video.write import write_video
from whodunk.vision import fit
from whodunk.vision.ball.finder import BallFinder, load_ball_finder
from whodunk.vision.ball.motion import HEIGHT, STRIDE
from whodunk.vision.ball.path import link_ball, on_path
from whodunk.vision.ball.training import train
from whodunk.vision.ball.training.footage import MarkedVideo
from whodunk.vision.ball.training.patches import CELLS, LABEL, Patches
from whodunk.vision.ball.training.pseudo_labels import pseudo_label
from whodunk.vision.ball.training.train import Round, train_ball
from whodunk.vision.runtime import in_torch
from whodunk.vision.weightfile import save_network

TIMES_S = np.arange(15) / 15


def flight():
    """Peaks [15, 2, 3]: a ball on its arc, and a faint head far from it."""
    peaks = np.tile([600, 380, 0.02], (15, 2, 1))
    peaks[:, 0] = np.c_[50 + 250 * TIMES_S, 60 + 400 * (TIMES_S - 0.5) ** 2, np.full(15, 0.5)]
    return peaks


def linked(peaks, shifts=(0,) * 15, takes=(0,) * 15):
    return link_ball(peaks, TIMES_S, panned(shifts), np.array(takes), 400).tolist()


def test_a_head_that_outscores_the_ball_for_a_moment_is_passed_over():
    peaks = flight()
    peaks[6:8, :, 2] = [0.3, 0.9]
    assert linked(peaks) == [0] * 15


def test_a_hidden_ball_is_unseen_and_then_found_again():
    peaks = flight()
    peaks[5:9, 0] = 0
    assert linked(peaks) == [0] * 5 + [-1] * 4 + [0] * 6
    assert not on_path(peaks, np.array(linked(peaks)))[5:9].any()


def test_faint_peaks_make_no_path():
    assert linked(flight() * [1, 1, 0.1]) == [-1] * 15


def test_the_path_moves_with_the_camera():
    peaks, shifts = flight(), [0] * 13 + [300] * 2
    peaks[13:, 1] = peaks[13:, 0]  # a head is where the ball would be without the pan
    peaks[13:, 0, 0] += 300
    assert (linked(peaks, shifts)[13:], linked(peaks)[13:]) == ([0, 0], [1, 1])


def test_after_a_cut_the_balls_old_place_counts_for_nothing():
    peaks = flight()
    peaks[11:, 1, 2] = 0.8
    assert (linked(peaks)[11:], linked(peaks, takes=[0] * 11 + [1] * 4)[11:]) == ([0] * 4, [1] * 4)


def place(frame):
    """Of the ball in the video, which is half as high as the finder's frames."""
    return np.array([10 + 3 * frame, 40 + 4 * frame])


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """A bright ball crosses a dark floor, and is marked in two frames."""
    floor = np.random.default_rng(0).integers(20, 70, (25, 12, 3), np.uint8).repeat(8, 0)
    images = [cv2.circle(floor.repeat(8, 1), place(n), 3, (255, 160, 60), -1) for n in range(24)]
    path = tmp_path_factory.mktemp("ball") / "v.mp4"
    write_video(path, images, 30, crf=12)
    assert len(images[0]) == HEIGHT / 2
    return MarkedVideo.read(path, "game", np.array([[n / 30, *place(n)] for n in (6, 16, 99)]))


def test_marks_are_scaled_and_need_a_frame(video):
    assert video.marks.tolist() == [[n, *2 * place(n)] for n in (6, 16)]


def test_a_patchs_target_lies_on_its_ball(video):
    labels = np.array([(0, 6, 2 * place(6), 1, np.full((4, 2), np.nan))], LABEL)
    for index in range(6):
        stacks, targets = Patches([video], labels, 0)[index]
        x, y = CELLS.reshape(-1, 2)[targets[0].argmax()].astype(int)
        light = stacks[0, ..., :3].max(-1)
        assert light[y, x] > 0.8 * light.max()


class Brightness(torch.nn.Module):
    def forward(self, stacks):
        return torch.nn.functional.avg_pool2d(stacks[..., 0].float(), STRIDE) / 20 - 8


def test_pseudo_labels_follow_a_moving_ball(video):
    labels = pseudo_label(BallFinder(in_torch(Brightness())), video)
    assert len(labels) >= 7
    np.testing.assert_allclose(labels[:, 1:], 2 * place(labels[:, 0]).T, atol=3)


def test_a_few_steps_learn_the_ball_and_the_file_keeps_it(video, tmp_path, monkeypatch):
    monkeypatch.setattr(train, "FRAMES_A_STEP", 1)
    network = train_ball([video], tmp_path, 0, 0, [Round(40, 1e-2)])
    save_network(tmp_path / "ball.safetensors", "ball finder", network)
    peaks = load_ball_finder(tmp_path / "ball.safetensors")(*video.around(11, 2))
    np.testing.assert_allclose(peaks[0, :2], 2 * place(11), atol=5)


def test_an_interrupted_training_resumes_to_the_same_weights(video, tmp_path, monkeypatch):
    monkeypatch.setattr(train, "FRAMES_A_STEP", 1)
    monkeypatch.setattr(fit, "LOG_STEPS", 2)
    rounds = [Round(2, 3e-3), Round(4, 3e-3, relabels=True)]
    whole = train_ball([video], tmp_path / "whole", 0, 0, rounds)

    steps, loss = [], train.quality_focal_loss

    def stopping(*arguments):
        steps.append(None)
        if len(steps) == 6:
            raise KeyboardInterrupt
        return loss(*arguments)

    monkeypatch.setattr(train, "quality_focal_loss", stopping)
    with pytest.raises(KeyboardInterrupt):
        train_ball([video], tmp_path / "broken", 0, 0, rounds)
    resumed = train_ball([video], tmp_path / "broken", 0, 0, rounds)
    assert len(steps) == 6 + 2  # only those after the last checkpoint are taken again
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict())
