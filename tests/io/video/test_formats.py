"""Video as people have it. Each frame shows its own number, as a row of bits."""

import os
import signal
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from transcode import ffmpeg

from whodunk.errors import UserError
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.clips import cut_video, sample_clip
from whodunk.io.video.read import Video
from whodunk.io.video.write import write_video

WIDTH, HEIGHT, BITS, SECONDS = 160, 96, 10, 5
MARK = 16, 60, 48, 84  # a box that is white in every frame
H264 = "-c:v libx264 -preset veryfast -g 30 -pix_fmt yuv420p"


def numbered(number):
    image = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    image[:40] = 255 * (number >> np.arange(BITS) & 1).repeat(WIDTH // BITS)[:, None]
    image[MARK[1] : MARK[3], MARK[0] : MARK[2]] = 255
    return image


def number_of(image):
    columns = ((np.arange(BITS) + 0.5) * image.shape[1] / BITS).astype(int)
    return int((image[image.shape[0] // 5, columns, 0] > 128) @ (1 << np.arange(BITS)))


def encode(path, fps, options, seconds=SECONDS):
    count = round(seconds * Fraction(fps))
    raw = f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {fps} -i pipe:"
    frames = np.stack([numbered(n) for n in range(count)]).tobytes()
    ffmpeg(*raw.split(), *options.split(), path, frames=frames)
    return np.arange(count) / float(Fraction(fps))


def check(path, times_s, numbers=None):
    numbers = np.arange(len(times_s)) if numbers is None else numbers
    with Video(path) as video:
        np.testing.assert_allclose(video.frame_times(), times_s, atol=2e-3)
        assert video.duration_s == pytest.approx(times_s[-1] + 1 / video.fps, abs=2e-3)
        assert [number_of(frame.rgb()) for frame in video.frames()] == list(numbers)
        for event_s in (3.3, 0.1, times_s[-1], 1.9):
            clip = sample_clip(video, event_s, ClipSettings())
            places = np.abs(times_s - clip.times_s[:, None]).argmin(1)
            np.testing.assert_allclose(clip.times_s, times_s[places], atol=2e-3)
            assert [number_of(image) for image in clip.images] == list(numbers[places])
            assert clip.times_s[0] - 0.12 < event_s < clip.times_s[-1] + 0.12
            assert np.ptp(clip.times_s) == pytest.approx(8 / 9, abs=0.1)
        for frame in video.keyframes():
            assert number_of(frame.rgb()) == numbers[np.abs(times_s - frame.time_s).argmin()]
        rows, columns = np.nonzero(clip.images[0][50:, :, 1] > 128)
        found = columns.min(), rows.min() + 50, columns.max() + 1, rows.max() + 51
        np.testing.assert_allclose(found, MARK, atol=1)


@pytest.mark.parametrize(
    ("name", "fps", "options"),
    [
        ("plain.mp4", "30000/1001", H264),
        ("open-gop.mp4", "25", H264 + " -x264-params open-gop=1"),
        ("film.mkv", "24000/1001", H264),
        ("late.mkv", "50", H264 + " -output_ts_offset 7.5"),
        ("ten-bit.mov", "60", "-c:v libx265 -pix_fmt yuv420p10le -g 30 -x265-params log-level=0"),
        ("h264.avi", "25", H264),
        ("xvid.avi", "25", "-c:v mpeg4 -bf 2 -q:v 3"),
        ("h264.ts", "60000/1001", H264),
        ("interlaced.ts", "25", "-c:v mpeg2video -bf 2 -q:v 3 -vf setfield=tff -flags +ilme+ildct"),
        ("vp9.webm", "30", "-c:v libvpx-vp9 -deadline realtime -g 30 -pix_fmt yuv420p"),
        ("narrow-pixels.mp4", "25", H264 + " -vf setsar=4/3"),
        ("odd.mp4", "25", H264.replace("420", "444") + " -vf pad=161:97"),
        ("longer-sound.mp4", "25", "-f lavfi -i sine=d=7 " + H264),
        ('-a: "b" é\'%d.mp4', "25", H264),
    ],
)
def test_the_right_frames_are_sampled(tmp_path, name, fps, options):
    check(tmp_path / name, encode(tmp_path / name, fps, options))


def test_the_last_frame_of_an_avi_keeps_its_time_when_it_is_a_key_frame(tmp_path):
    encode(tmp_path / "v.avi", "25", "-c:v mpeg4 -bf 1 -q:v 3 -force_key_frames 4.96")
    with Video(tmp_path / "v.avi") as video:
        last = video.at(SECONDS)
        assert (last.time_s, number_of(last.rgb())) == (pytest.approx(4.96), 124)


def test_variable_rate(tmp_path):
    thinned = r" -vf select=lt(n\,60)+not(mod(n\,3)) -fps_mode vfr"
    times_s = encode(tmp_path / "v.mkv", "30", H264 + thinned)
    numbers = np.array([n for n in range(len(times_s)) if n < 60 or n % 3 == 0])
    check(tmp_path / "v.mkv", times_s[numbers], numbers)


def test_an_edit_list_hides_the_frames_before_it(tmp_path):
    times_s = encode(tmp_path / "whole.mp4", "25", H264)
    ffmpeg("-ss", 0.4, "-i", tmp_path / "whole.mp4", "-c", "copy", tmp_path / "cut.mp4")
    check(tmp_path / "cut.mp4", times_s[:-10], np.arange(10, len(times_s)))


def set_display_matrix(path, a, b, c, d):
    data = bytearray(path.read_bytes())
    matrix = data.index(b"tkhd") + 44  # ffmpeg's options for this differ between versions
    data[matrix : matrix + 20] = (65536 * np.array([a, b, 0, c, d])).astype(">i4").tobytes()
    path.write_bytes(data)


@pytest.mark.parametrize(
    ("stored", "matrix"),
    [
        ("transpose=clock", (0, -1, 1, 0)),
        ("transpose=cclock", (0, 1, -1, 0)),
        ("transpose=cclock_flip", (0, 1, 1, 0)),
        ("transpose=clock_flip", (0, -1, -1, 0)),
        ("hflip", (-1, 0, 0, 1)),
        ("vflip", (1, 0, 0, -1)),
        ("hflip,vflip", (-1, 0, 0, -1)),
    ],
)
def test_turns_and_mirrors(tmp_path, stored, matrix):
    times_s = encode(tmp_path / "v.mp4", "25", f"{H264} -vf {stored}")
    set_display_matrix(tmp_path / "v.mp4", *matrix)
    check(tmp_path / "v.mp4", times_s)


@pytest.mark.parametrize("degrees", [30, -100])
def test_any_other_angle_gives_ffmpegs_picture(tmp_path, degrees):
    encode(path := tmp_path / "v.mp4", "25", H264, seconds=1)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    set_display_matrix(path, cos, sin, -sin, cos)
    ffmpeg("-i", path, "-frames", 1, tmp_path / "shown.png")
    with Video(path) as video, Video(tmp_path / "shown.png") as shown:
        assert np.abs(video.at(0).rgb().astype(int) - shown.at(0).rgb()).mean() < 2


def test_a_cover_picture_is_not_the_video(tmp_path):
    times_s = encode(tmp_path / "v.mp4", "25", H264)
    cover = "-f lavfi -i color=s=320x320:d=0.04 -map 1 -map 0 -c copy -c:v:0 mjpeg"
    marked = "-disposition:v:0", "attached_pic", tmp_path / "covered.mp4"
    ffmpeg("-i", tmp_path / "v.mp4", *cover.split(), *marked)
    check(tmp_path / "covered.mp4", times_s)


@pytest.mark.parametrize("name", ["long.mp4", "long.ts", "long.mkv"])
def test_a_long_video_is_measured_from_its_end(tmp_path, name):
    encode(tmp_path / name, "10", H264, seconds=70)
    with Video(tmp_path / name) as video:
        assert video.duration_s == pytest.approx(70)
        assert number_of(video.at(65.5).rgb()) == 655


@pytest.mark.parametrize("length", [25, 1, 75])
def test_each_clip_holds_the_right_frames(tmp_path, length):
    encode(tmp_path / "v.mp4", "25", H264 + " -vf setsar=4/3")
    settings = ClipSettings(before_s=length / 25 - 0.04, after_s=0.04)
    firsts = {4.0: 101 - length, 0: 0, 5.0: 125 - length, 3.0: 76 - length}
    (folder := tmp_path / "100%d: clips").mkdir()
    with Video(tmp_path / "v.mp4") as video:
        list(cut_video(video, list(firsts), settings, [folder / str(t) for t in firsts]))
    assert len(list(folder.iterdir())) == 2 * len(firsts)
    for event_s, first in firsts.items():
        with Video(folder / f"{event_s}.mp4") as clip:
            assert (clip.width, clip.pixel_shape) == (WIDTH, Fraction(4, 3))
            assert clip.duration_s == pytest.approx(length / 25)
            assert [number_of(f.rgb()) for f in clip.frames()] == list(range(first, first + length))


@pytest.mark.parametrize(("event_s", "first"), [(2.0, 35), (0.1, 0), (4.9, 100)])
def test_a_clip_is_one_second_of_the_right_frames(tmp_path, event_s, first):
    encode(tmp_path / "v.mp4", "25", H264 + " -vf setsar=4/3")
    with Video(tmp_path / "v.mp4") as video:
        cut = list(cut_video(video, [event_s], ClipSettings(), [tmp_path / "clip"]))
        sampled = sample_clip(video, event_s, ClipSettings())
    np.testing.assert_array_equal([part.times_s.item() for part in cut], sampled.times_s)
    with Video(tmp_path / "clip.mp4") as clip:
        assert (clip.width, clip.pixel_shape) == (WIDTH, Fraction(4, 3))
        assert [number_of(f.rgb()) for f in clip.frames()] == list(range(first, first + 25))


def test_a_one_frame_video_fills_a_clip(tmp_path):
    write_video(tmp_path / "v.mp4", [numbered(5)], 25)
    with Video(tmp_path / "v.mp4") as video:
        cut = list(cut_video(video, [0], ClipSettings(), [tmp_path / "clip"]))
    assert [number_of(part.images[0]) for part in cut] == [5] * 9


@pytest.mark.parametrize("content", [None, b"", b"not a video" * 99])
def test_an_unreadable_video_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "bad.mp4").write_bytes(content)
    with pytest.raises(UserError, match=r"bad\.mp4"):
        Video(tmp_path / "bad.mp4")


SIZED = [
    ("v.mp4", H264 + " -movflags faststart"),
    ("fragments.mp4", H264 + " -movflags frag_keyframe+empty_moov"),
    ("v.mov", H264 + " -movflags faststart"),
    ("v.mkv", H264),
    ("v.webm", "-c:v libvpx -deadline realtime -pix_fmt yuv420p"),
    ("v.avi", H264),
    ("v.flv", H264),
    ("v.wmv", ""),
    ("v.mxf", ""),
    ("v.ogv", "-pix_fmt yuv420p"),
]


@pytest.mark.parametrize(("name", "options"), SIZED)
def test_a_download_that_broke_off_is_refused(tmp_path, name, options):
    encode(path := tmp_path / name, "25", options)
    data = path.read_bytes()
    with Video(path) as video:
        assert video.duration_s == pytest.approx(SECONDS)
    path.write_bytes(data[: len(data) * 3 // 4])
    with pytest.raises(UserError, match=f"{name} is cut short"):
        Video(path)


@pytest.mark.parametrize(
    ("name", "options", "trailer"),
    [
        ("live.mkv", " -live 1", b""),
        ("unseekable.avi", " -seekable 0", b""),
        ("unsized.flv", " -flvflags no_duration_filesize", b""),
        ("camera.mp4", "", b"a maker's own data" * 9),
    ],
)
def test_a_file_that_states_another_size_or_none_is_whole(tmp_path, name, options, trailer):
    times_s = encode(path := tmp_path / name, "25", H264 + options)
    path.write_bytes(path.read_bytes() + trailer)
    with Video(path) as video:
        np.testing.assert_allclose(video.frame_times(), times_s, atol=2e-3)


@pytest.mark.parametrize("name", ["v.mp4", "v.mkv", "v.flv", "v.wmv"])
def test_files_that_cannot_be_joined_end_to_end_are_refused(tmp_path, name):
    encode(path := tmp_path / name, "25", "", seconds=1)
    path.write_bytes(path.read_bytes() * 2)
    with pytest.raises(UserError, match="several files end to end"):
        Video(path)


MPEG2 = "-c:v mpeg2video -bf 2 -q:v 3"


@pytest.mark.parametrize(
    ("suffix", "codec", "parts"),
    [
        ("ts", H264, ["", "", ""]),
        ("ts", H264, ["-output_ts_offset 900", "", "-output_ts_offset 5000"]),
        ("ts", H264, ["", "-bf 0 -output_ts_offset 1", ""]),
        ("m2ts", H264, ["", "", ""]),
        ("ts", MPEG2, ["", "", ""]),
        ("vob", MPEG2, ["", "", ""]),
        ("avi", H264, ["", "", ""]),
    ],
)
def test_joined_files_play_one_after_another(tmp_path, suffix, codec, parts):
    check(*join(tmp_path, suffix, [f"{codec} {options}" for options in parts]))


def join(folder, suffix, parts):
    """Parts of 2 s, each encoded with its own options, joined as `cat` joins them."""
    times_s = encode(folder / "whole.mkv", "25", "-c:v ffv1", seconds=2 * len(parts))
    part, joined = folder / f"part.{suffix}", folder / f"joined.{suffix}"
    with joined.open("wb") as file:
        for number, options in enumerate(parts):
            ffmpeg("-ss", 2 * number, "-i", folder / "whole.mkv", "-t", 2, *options.split(), part)
            file.write(part.read_bytes())
    return joined, times_s


def test_a_part_with_another_stream_number_costs_at_most_a_frame(tmp_path):
    path, _ = join(tmp_path, "ts", [H264, H264 + " -mpegts_start_pid 300"])
    with Video(path) as video:
        assert video.duration_s == pytest.approx(4, abs=0.041)
        assert number_of(video.at(3).rgb()) in (75, 76)


def test_frames_without_a_stamp_of_their_own_are_counted(tmp_path):
    ffmpeg("-f", "lavfi", "-i", "testsrc2=s=160x96:r=25:d=4", "-c:v", "libx264", tmp_path / "v.mpg")
    with Video(tmp_path / "v.mpg") as video:
        np.testing.assert_allclose(video.frame_times(), np.arange(100) / 25, atol=2e-3)


@pytest.mark.parametrize("name", ["raw.h264", "raw.hevc"])
def test_a_raw_stream_is_refused(tmp_path, name):
    encode(tmp_path / name, "25", "-pix_fmt yuv420p", seconds=1)
    with pytest.raises(UserError, match=f"{name} is a raw stream"):
        Video(tmp_path / name)


def test_a_failed_write_leaves_nothing(tmp_path):
    with pytest.raises(UserError, match="could not write"):
        write_video(tmp_path / "v.mp4", [numbered(0)] * 99, 25, preset="no such")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("frames", [1, 500])
def test_a_stalled_ffmpeg_is_stopped(tmp_path, monkeypatch, frames):
    (program := tmp_path / "ffmpeg").write_text("#!/bin/sh\nexec sleep 600\n")
    program.chmod(0o755)
    monkeypatch.setattr("whodunk.io.video.write.find_ffmpeg", lambda: str(program))
    monkeypatch.setattr("whodunk.io.video.write.STALL_S", 0.2)
    with pytest.raises(UserError, match="it stalled"):
        write_video(tmp_path / "v.mp4", [np.zeros((32, 32, 3), np.uint8)] * frames, 25)


SUSPENDED = """
import os, signal, sys, threading
import numpy as np
from whodunk.io.video import write

def frames():
    yield from [np.zeros((720, 1280, 3), np.uint8)] * 3
    threading.Event().wait(0.5)  # the first is now stuck in the pipe
    os.kill(os.getpid(), signal.SIGSTOP)

write.find_ffmpeg = lambda: sys.argv[1]
write.write_video(sys.argv[2], frames(), 25)
"""


def test_a_suspended_job_sends_every_byte(tmp_path):
    program, output = tmp_path / "ffmpeg", tmp_path / "v.mp4"
    program.write_text(
        "#!/bin/sh\nuntil [ -e go ]; do sleep 0.1; done\n"
        'for word; do case $word in file:*) wc -c > "${word#file:}";; esac; done\n'
    )
    program.chmod(0o755)
    job = subprocess.Popen([sys.executable, "-c", SUSPENDED, program, output])
    os.waitpid(job.pid, os.WUNTRACED)
    job.send_signal(signal.SIGCONT)
    (tmp_path / "go").touch()
    assert job.wait(60) == 0
    assert int(output.read_text()) == 3 * 720 * 1280 * 3 // 2


def test_an_event_in_a_hole_gets_no_frames_from_elsewhere(tmp_path):
    encode(tmp_path / "v.ts", "10", H264 + r" -vf select=not(between(n\,10\,70)) -fps_mode vfr", 9)
    with Video(tmp_path / "v.ts") as video, pytest.raises(UserError, match="no picture at 4"):
        sample_clip(video, 4.1, ClipSettings())
