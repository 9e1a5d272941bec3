import numpy as np
import pandas as pd

from whodunk.io.video.marks import COLOUR, marked
from whodunk.io.video.read import Video
from whodunk.io.video.write import write_video


def test_the_box_glides_within_its_event_and_scales_with_the_picture(tmp_path):
    write_video(tmp_path / "v.mp4", np.zeros((5, 200, 400, 3), np.uint8), 10)
    actors = pd.DataFrame({"time_s": [0.1, 0.3], "x1": [20, 100], "x2": [60, 140]})
    actors = actors.assign(y1=100, y2=180, action="dunk", player="Dončić")
    with Video(tmp_path / "v.mp4") as video:
        rows = [image[70] for image in marked(video.frames(), actors, height=100)]
    edges = [np.flatnonzero((row == COLOUR).all(1)).tolist() for row in rows]
    assert edges == [[], [10, 30], [30, 50], [50, 70], []]
