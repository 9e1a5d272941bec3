import numpy as np

from whodunk.io.video.read import Video
from whodunk.io.video.recent import RecentVideo
from whodunk.io.video.write import write_video


def test_a_held_frame_is_reused_and_any_other_is_decoded(tmp_path):
    write_video(path := tmp_path / "v.mp4", np.zeros((20, 16, 16, 3), np.uint8), 10)
    with Video(path) as first, RecentVideo(path, 0.11) as second:
        second.held.append(held := first.at(1))
        assert second.at(1.1) is held
        assert [second.at(time_s).time_s for time_s in (0.5, 1.5)] == [0.5, 1.5]
