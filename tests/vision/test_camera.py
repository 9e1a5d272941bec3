import cv2
import numpy as np
import pytest

from whodunk.core.boxes import transform
from whodunk.io.video.read import Video
from whodunk.io.video.write import write_video
from whodunk.vision.camera import Camera, rescaled
from whodunk.vision.frames import SampledFrame, sample_frames, with_neighbours

CORNERS = np.array([[0.0, 0], [640, 0], [0, 360], [640, 360]])


def arena(seed):
    blocks = np.random.default_rng(seed).integers(20, 170, (30, 60, 3), np.uint8)
    return cv2.GaussianBlur(blocks.repeat(16, 0).repeat(16, 1), (0, 0), 1.5)


def view(scene, matrix=None):
    matrix = np.eye(3) if matrix is None else matrix
    return cv2.warpAffine(scene, matrix[:2], (640, 360))


def motion(step):
    """A pan, a tilt and a zoom."""
    return np.array([[1.01**step, 0, -14 * step], [0, 1.01**step, -4 * step], [0, 0, 1]])


def followed(images):
    camera = Camera()
    for image in images:
        camera.update(image)
    return camera


def test_the_camera_is_followed_and_not_a_player_who_runs_the_other_way():
    images = [view(arena(0), motion(step)) for step in range(8)]
    for step, image in enumerate(images):
        image[100:260, 100 + 12 * step : 180 + 12 * step] = arena(1)[:160, :80]
    camera = followed(images)
    assert camera.take == 0
    expected = transform(CORNERS, motion(7))
    np.testing.assert_allclose(transform(CORNERS, camera.matrix), expected, atol=2)


def test_a_cut_starts_a_take_and_forgets_the_motion_so_that_zooms_never_pile_up():
    before = [view(arena(0), motion(step)) for step in range(2)]
    camera = followed([*before, view(arena(1))])
    assert camera.take == 1
    np.testing.assert_array_equal(camera.matrix, np.eye(3))


def test_a_flash_is_no_cut():
    image = view(arena(0))
    assert followed([image, image + 80, image]).take == 0


def test_blank_frames_neither_move_nor_cut():
    camera = followed([np.zeros((90, 160, 3), np.uint8)] * 3)
    assert camera.take == 0 and (camera.matrix == np.eye(3)).all()


def test_a_rescaled_motion_moves_rescaled_points():
    moved = transform(3 * CORNERS, rescaled(motion(5), 3))
    np.testing.assert_allclose(moved, 3 * transform(CORNERS, motion(5)))


@pytest.mark.parametrize(("fps", "step"), [(10, 1), (30000 / 1001, 2), (60, 4)])
def test_sampled_frames_are_evenly_spaced(tmp_path, fps, step):
    write_video(tmp_path / "v.mp4", [np.zeros((48, 64, 3), np.uint8)] * 12, fps)
    with Video(tmp_path / "v.mp4") as video:
        frames = list(sample_frames(video, 24, 1 / 15))
    assert [round(frame.time_s * fps) for frame in frames] == list(range(0, 12, step))
    assert frames[0].image.shape == (24, 32, 3)


def test_a_neighbour_is_never_across_a_cut():
    frames = [SampledFrame(n, None, None, take) for n, take in enumerate([0, 0, 0, 1, 2, 2])]
    numbers = [tuple(frame.time_s for frame in three) for three in with_neighbours(frames)]
    assert numbers == [(1, 0, 1), (0, 1, 2), (1, 2, 1), (3, 3, 3), (5, 4, 5), (4, 5, 4)]
