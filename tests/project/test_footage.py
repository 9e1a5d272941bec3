"""Copies across splits and times without hours, in games that the demo renders."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from miniature import Project
from transcode import ffmpeg

from whodunk.demo.render import render_drills, render_game
from whodunk.demo.settings import DemoSettings
from whodunk.io.video import fingerprint, survey
from whodunk.io.video.write import write_video
from whodunk.project.check import check_project
from whodunk.project.layers import Layers

DEMO = DemoSettings(height=144, fps=10, train_games=1, train_shots=3, test_shots=3, tube_videos=6)


@pytest.fixture(scope="module")
def rendered(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    for number, name in enumerate(("a.mp4", "other.mp4")):
        render_game(folder / name, number, DEMO)
    return folder


@pytest.fixture(autouse=True)
def games(rendered, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(rendered, tmp_path / "project"))
    Path("config.yaml").write_text("data: .\n")


def problems(train, test):
    rows = [f"{name},train,dunk" for name in train] + [f"{name},test,dunk" for name in test]
    Path("videos.csv").write_text("\n".join(["video,split,action", *rows]))
    return check_project(Layers())[1]


@pytest.mark.parametrize(
    ("name", "options", "where"),
    [
        ("b.mkv", "-c copy", ""),
        ("b.ts", "-c copy", ""),
        ("b.mp4", "-c copy -metadata title=new", ""),
        ("b.avi", "-q:v 8", ""),
        ("b.mp4", "-vf scale=160:120,eq=brightness=0.05 -crf 28", ""),
        ("b.mp4", "-vf pad=256:200:0:28 -r 25", ""),
        ("b.mp4", "-ss 3.3 -t 4 -vf scale=320:180", ", from 3.3 s of a.mp4 on"),
    ],
)
def test_a_copy_cannot_be_in_the_other_split(name, options, where):
    ffmpeg("-i", "a.mp4", *options.split(), name)
    (problem,) = problems(["a.mp4"], ["other.mp4", name])
    assert f"row 4: {name} repeats a.mp4 of the other split{where}." in problem
    assert problems(["a.mp4", name], ["other.mp4"]) == []


def test_two_excerpts_that_overlap_are_copies():
    ffmpeg("-i", "a.mp4", "-t", 9, "start.mp4")
    ffmpeg("-i", "a.mp4", "-ss", 6, "end.mp4")
    ffmpeg("-i", "a.mp4", "-ss", 9, "rest.mp4")
    (problem,) = problems(["end.mp4", "rest.mp4"], ["start.mp4"])
    assert "start.mp4 repeats end.mp4 of the other split, from 6.0 s of start.mp4 on" in problem


def test_long_videos_are_compared_by_their_key_frames(monkeypatch):
    monkeypatch.setattr(fingerprint, "MAX_DECODED_S", 0)
    monkeypatch.setattr(fingerprint, "WINDOWS", 2)
    monkeypatch.setattr(fingerprint, "WINDOW_S", 3)
    ffmpeg("-i", "a.mp4", "-g", 20, "long.mp4")
    ffmpeg("-i", "a.mp4", "-ss", 4.7, "-t", 6, "b.mp4")
    (problem,) = problems(["long.mp4"], ["b.mp4", "other.mp4"])
    assert "b.mp4 repeats long.mp4 of the other split, from 4.7 s" in problem


def test_a_stream_copy_is_found_where_nothing_moves():
    write_video("still.mp4", [np.full((48, 64, 3), 99, np.uint8)] * 20, 10)
    ffmpeg("-i", "still.mp4", "-c", "copy", "still.mkv")
    (problem,) = problems(["still.mp4"], ["still.mkv"])
    assert "still.mkv repeats still.mp4" in problem


def test_games_that_share_an_advert_are_not_copies():
    advert = "-f lavfi -i testsrc2=s=256x144:r=10:d=4 -filter_complex [1][0]concat"
    for name in ("a", "other"):
        ffmpeg("-i", f"{name}.mp4", *advert.split(), f"{name}.mkv")
    assert problems(["a.mkv"], ["other.mkv"]) == []


def test_plays_before_one_fixed_camera_are_not_copies():
    names = [f"drill-{number}.mp4" for number in range(18)]  # the 1st and 6th of six share a view
    render_drills(names, DEMO)
    assert problems(names[::2], names[1::2]) == []


def test_a_published_split_may_keep_its_copies():
    shutil.copy("a.mp4", "b.mp4")
    Path("config.yaml").write_text("data: .\nallow_copies: true\n")
    assert problems(["a.mp4"], ["b.mp4"]) == []


def test_findings_are_kept_until_a_file_changes(tmp_path, monkeypatch):
    shutil.copy("a.mp4", "b.mp4")
    found = problems(["a.mp4"], ["b.mp4", "other.mp4"])
    monkeypatch.chdir(shutil.copytree(".", tmp_path / "moved"))
    with monkeypatch.context() as patch:
        patch.setattr(survey, "Fingerprint", None)
        assert problems(["a.mp4"], ["b.mp4", "other.mp4"]) == found != []
    shutil.copy("other.mp4", "b.mp4")
    assert problems(["a.mp4"], ["b.mp4", "other.mp4"]) == []
    (problem,) = problems(["a.mp4", "b.mp4"], ["other.mp4"])
    assert "other.mp4 repeats b.mp4" in problem
    assert len(list(Path("results/.footage").glob("*.npz"))) == 3


def test_copies_are_found_where_nothing_can_be_saved():
    shutil.copy("a.mp4", "b.mp4")
    Path("results").touch()
    (problem,) = problems(["a.mp4"], ["b.mp4"])
    assert "b.mp4 repeats a.mp4" in problem


@pytest.mark.parametrize(
    ("video", "time", "refused"),
    [
        ("long.mp4", "02:03.5", True),
        ("long.mp4", "2:03", True),
        ("long.mp4", "0:02:03.5", False),
        ("long.mp4", "62:03.5", False),
        ("long.mp4", "123.5", False),
        ("a.mp4", "00:03.5", False),
    ],
)
def test_a_time_in_a_long_video_needs_its_hours(video, time, refused):
    ffmpeg("-f", "lavfi", "-i", "color=s=32x32:r=1:d=3800", "-preset", "ultrafast", "long.mp4")
    Path("events.csv").write_text(f"video,time_s,action\n{video},{time},dunk\n")
    Path("boxes.csv").write_text(f"video,time_s,visible\n{video},{time},0\n")
    expected = [f"{name}.csv, row 2: time_s '{time}' has no hours" for name in ("events", "boxes")]
    found = [problem.split(", but")[0] for problem in problems([video], [])]
    assert found == (expected if refused else [])


def test_a_run_names_its_sport_and_refuses_a_copy():
    ffmpeg("-i", "a.mp4", "b.mkv")
    Path("videos.csv").write_text("video,split\na.mp4,train\nb.mkv,test\n")
    Path("events.csv").write_text("video,time_s,action\na.mp4,1,shot\nb.mkv,1,shot\n")
    said = Project(Path.cwd(), {"data": "."}).run("--dry-run", succeeds=False)
    assert "The sport is basketball, since `sport` is not set" in said
    assert "Comparing 2 new videos" in said
    assert "b.mkv repeats a.mp4 of the other split" in said
