import weakref

import numpy as np
import pandas as pd
import pytest

from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.clips import cut_clips, sample_clip
from whodunk.grounding.framefile import read_clips
from whodunk.io.video.read import Frame, Video
from whodunk.io.video.write import write_video


def cut(folder, settings, **columns):
    events = pd.DataFrame(columns).assign(video="v", status="kept", reason="")
    cut_clips(events, {"v": folder / "v.mp4"}, settings, folder / "clips", folder / "frames.h5")
    return read_clips(folder / "frames.h5")


def test_a_clip_is_one_second_of_play_at_any_speed(tmp_path):
    write_video(tmp_path / "v.mp4", np.zeros((600, 16, 16, 3), np.uint8), 100)
    speeds = [1, 2, 0.5]
    clips = cut(tmp_path, ClipSettings(), clip=list("abc"), time_s=3.0, speed=speeds)
    for name, speed, clip in zip("abc", speeds, clips, strict=True):
        offsets_s = (clip.times_s - 3) * clip.speed
        np.testing.assert_allclose(offsets_s, (np.arange(9) + 0.5) / 9 - 0.6, atol=0.011)
        with Video(tmp_path / f"clips/{name}.mp4") as written, Video(tmp_path / "v.mp4") as video:
            assert written.duration_s == pytest.approx(1 / speed)
            assert sample_clip(video, 3, ClipSettings(), speed).times_s == pytest.approx(
                clip.times_s
            )


def test_cutting_4k_holds_two_frames_however_many_are_sampled(tmp_path, monkeypatch):
    image = np.zeros((2160, 3840, 3), np.uint8)
    write_video(tmp_path / "v.mp4", [image] * 4, 4)
    rgb, made, held = Frame.rgb, [], []

    def counted(frame, height=None):
        picture = rgb(frame, height)
        made.append(weakref.ref(picture))
        held.append(sum(ref().nbytes for ref in made if ref() is not None))
        return picture

    monkeypatch.setattr(Frame, "rgb", counted)
    (clip,) = cut(tmp_path, ClipSettings(frames=8), clip=["a"], time_s=0.6)
    assert max(held) < 3 * image.nbytes
    assert [frame.shape for frame in clip.images] == [image.shape] * 8
    with Video(tmp_path / "clips/a.mp4") as written:
        assert (written.width, written.height) == (1920, 1080)
