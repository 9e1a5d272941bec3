"""`whodunk track` on a drawn video, with colour thresholds in place of the two networks."""

import io

import cv2
import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from whodunk.apps.cli import app
from whodunk.core.boxes import CORNERS, centres
from whodunk.errors import UserError
from whodunk.io.video.write import write_video
from whodunk.vision import observer
from whodunk.vision.detection.detector import Detections
from whodunk.vision.observations import MAX_BALLS
from whodunk.vision.stream import PART
from whodunk.vision.track_table import MARGIN

FPS, FRAMES = 30, 2 * (2 * PART + 2 * MARGIN) + 9  # every other is looked at: three parts
RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
RIM = [100, 4, 120, 12]


def truth(frame):
    """The boxes of two players and the ball."""
    sway = 2 * round(10 * np.sin(frame / 30))
    return {
        RED: [24 + sway, 36, 40 + sway, 76],
        GREEN: [120 - sway, 40, 136 - sway, 80],
        YELLOW: [76 + sway, 18, 82 + sway, 24],
    }


def picture(frame):
    image = np.full((96, 160, 3), 40, np.uint8)
    image[::12], image[:, ::13] = 110, 110  # lines, which show that the camera stands still
    for colour, (x1, y1, x2, y2) in (truth(frame) | {BLUE: RIM}).items():
        image[y1:y2, x1:x2] = colour
    return image


def boxes_of(image, *colours):
    masks = (cv2.inRange(image, np.subtract(c, 90), np.add(c, 90)) for c in colours)
    found = [[x, y, x + w, y + h] for x, y, w, h in map(cv2.boundingRect, masks) if w]
    return np.reshape(found, (-1, 4)).astype(float)


def detect(images):
    people, rims = boxes_of(images[0], RED, GREEN), boxes_of(images[0], BLUE)
    return [Detections(people, np.full(len(people), 0.8), np.c_[rims, np.full(len(rims), 0.7)])]


def find_ball(before, frame, after):
    peaks = np.zeros((MAX_BALLS, 3))
    for centre in centres(boxes_of(frame.image, YELLOW)):
        peaks[:2] = [*centre, 0.9], [5, 5, 0.3]
    return peaks


@pytest.fixture
def drawn(tmp_path_factory, monkeypatch):
    monkeypatch.setattr(observer, "load_detector", lambda _: detect)
    monkeypatch.setattr(observer, "load_ball_finder", lambda: find_ball)
    path = tmp_path_factory.getbasetemp() / "drawn.mp4"
    if not path.exists():
        write_video(path, map(picture, range(FRAMES)), FPS, crf=12)
    return path


@pytest.fixture(autouse=True)
def no_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def track(video, *options):
    result = CliRunner().invoke(app, ["track", str(video), *options], catch_exceptions=False)
    rows = pd.read_csv(io.StringIO(result.stdout))
    assert list(rows) == ["time_s", "kind", "track", "x1", "y1", "x2", "y2", "score"]
    return rows.assign(frame=(rows.time_s * FPS).round().astype(int))


def test_every_frame_has_its_players_one_ball_and_the_rim(drawn):
    rows = track(drawn)
    assert rows.time_s.is_monotonic_increasing and rows.score.between(0.5, 1).all()
    wanted = np.array([[*truth(frame).values(), RIM] for frame in range(FRAMES)], float)
    things = dict(list(rows.groupby(["kind", "track"])))
    assert list(things) == [("ball", 0), ("player", 1), ("player", 2), ("rim", 0)]
    for own, place in zip(things.values(), [2, 0, 1, 3], strict=True):
        assert own.frame.tolist() == list(range(FRAMES))
        np.testing.assert_allclose(own[CORNERS], wanted[:, place], atol=2.5)


@pytest.mark.parametrize(
    ("options", "frames"),
    [
        ("--start 0:01.1 --end 1.5", range(33, 45)),
        ("--end 0.2", range(6)),
        ("--start 14.5 --end 99", range(435, FRAMES)),
        ("--start 2 --end 2.01", [60]),
    ],
)
def test_a_stretch_keeps_the_videos_times(drawn, options, frames):
    rows = track(drawn, *options.split())
    assert rows[rows.kind == "player"].frame.tolist() == sorted([*frames] * 2)


def test_the_settings_choose_the_detectors_height_and_the_ball(drawn):
    plain = track(drawn, "--end", "0.5")
    large = track(drawn, "--end", "0.5", "--config", "detect.height=600")
    np.testing.assert_allclose(large[CORNERS], plain[CORNERS], atol=1)
    assert "ball" not in {*track(drawn, "--end", "0.5", "--config", "detect.ball=false").kind}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--start 99", "lasts 14.97 s, and has no frame between"),
        ("--start 2 --end 1", "no frame between"),
        ("--end 0", "no frame between"),
        ("--start -1", "--start '-1' is not a time"),
        ("--end soon", "--end 'soon' is not a number"),
        ("--end nan", "--end 'nan' is not a number"),
    ],
)
def test_bad_times_are_explained(drawn, options, message):
    with pytest.raises(UserError, match=message):
        track(drawn, *options.split())


def test_the_shipped_networks_find_nothing_in_a_black_video(tmp_path):
    write_video(tmp_path / "black.mp4", [np.zeros((96, 160, 3), np.uint8)] * 16, FPS)
    assert track(tmp_path / "black.mp4").empty
