import numpy as np
import pytest
from transcode import ffmpeg

from whodunk.io.video.read import Video
from whodunk.io.video.sound import RATE_HZ, read_sound


def film(path, options):
    """Five seconds, with a tone in the fourth."""
    tone = "aevalsrc='0.5*sin(2764*t)*between(t,3,4)':s=44100:d=5"
    sources = ["-f", "lavfi", "-i", "color=s=32x32:r=25:d=5", "-f", "lavfi", "-i", tone]
    ffmpeg(*sources, "-g", "10", *options.split(), path)
    return path


def heard_s(path, start_s):
    with Video(path) as video:
        sound = read_sound(video, start_s, 3)
    assert sound.shape == (3 * RATE_HZ, 2)
    return (np.flatnonzero(np.abs(sound[:, 0]) > 2000) / RATE_HZ + start_s).tolist()


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", ""), ("a.mkv", "-c:a ac3 -ac 6"), ("a.ts", ""), ("a.avi", "-c:a pcm_s16le")],
)
def test_sound_is_in_step_with_the_picture(tmp_path, name, options):
    path = film(tmp_path / name, options)
    for start_s in (1.5, 2.5):  # from the file's start, and after a seek
        heard = heard_s(path, start_s)
        assert [heard[0], heard[-1]] == pytest.approx([3, 4], abs=0.04)


def test_joined_recordings_keep_in_step(tmp_path):
    (joined := tmp_path / "joined.ts").write_bytes(2 * film(tmp_path / "a.ts", "").read_bytes())
    heard = heard_s(joined, 7.5)
    assert [heard[0], heard[-1]] == pytest.approx([8, 9], abs=0.04)


def test_a_video_without_sound_is_silent(tmp_path):
    assert heard_s(film(tmp_path / "a.mp4", "-an"), 2.5) == []
