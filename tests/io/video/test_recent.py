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


def test_a_held_stretch_gives_the_frames_that_decoding_would(tmp_path):
    write_video(path := tmp_path / "v.mp4", np.zeros((20, 16, 16, 3), np.uint8), 10)
    with Video(path) as plain, RecentVideo(path) as recent:
        recent.hold(0.45, 1.25)
        assert recent.at(0.84) is recent.held[3]
        for span_s in (0.5, 1.2), (0.61, 1), (0.2, 0.8), (1, 9):
            ours, theirs = ([f.time_s for f in v.frames(*span_s)] for v in (recent, plain))
            assert ours == theirs and recent.at(span_s[0]).time_s == plain.at(span_s[0]).time_s
