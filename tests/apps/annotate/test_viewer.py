from fractions import Fraction

import numpy as np
import pytest

from whodunk.apps.annotate.viewer import Viewer
from whodunk.io.video.write import write_video


@pytest.mark.parametrize("fps", [Fraction(60000, 1001), 2])
def test_steps_reach_every_frame_and_stop_at_the_ends(tmp_path, fps):
    path, viewer = str(tmp_path / "v.mp4"), Viewer()
    write_video(path, np.zeros((40, 16, 16, 3), np.uint8), fps)
    times_s = [0.0]
    for step in [1] * 41 + [-1] * 41 + [1, 1, -1]:
        times_s.append(viewer.frame(path, times_s[-1], step).time_s)
    expected = [*range(40), 39, 39, *range(38, -1, -1), 0, 0, 1, 2, 1]
    assert times_s == pytest.approx([float(frame / fps) for frame in expected], abs=1e-3)
    assert viewer.frame(path, 99).time_s == max(times_s)
