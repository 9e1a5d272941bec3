from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from whodunk.io.video.write import write_video
from whodunk.tubes.tube import Tubes


def texture(rng, height, width, low, high):
    coarse = rng.integers(low, high, (height // 5, width // 5, 3), dtype=np.uint8)
    return cv2.resize(coarse, (width, height))


@pytest.fixture(scope="session")
def scene(tmp_path_factory):
    """A red actor crosses a green field while the camera pans the other way."""
    rng = np.random.default_rng(0)
    field = texture(rng, 120, 220, (0, 60, 0), (60, 220, 80))
    actor = texture(rng, 50, 30, (160, 0, 0), (256, 110, 110))
    images, boxes = [], []
    for frame in range(21):
        image, left = field[:, frame : frame + 160].copy(), 20 + 2 * frame
        image[40:90, left : left + 30] = actor
        images.append(image)
        boxes.append([left, 40, left + 30, 90])
    path = tmp_path_factory.mktemp("scene") / "pan.mp4"
    write_video(path, images, 25, crf=10)
    return SimpleNamespace(path=path, images=np.stack(images), truth=Tubes([boxes]))
