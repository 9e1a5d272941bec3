from pathlib import Path

import pytest
from typer.testing import CliRunner

from whodunk.apps.cli import app
from whodunk.errors import UserError
from whodunk.io.sheets import read_sheets
from whodunk.project.check import check_project
from whodunk.project.config import read_config
from whodunk.project.init import start_project
from whodunk.project.layers import Layers


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_an_empty_project_runs_the_demo_until_it_has_videos():
    assert start_project(Path()) == 0
    assert check_project(Layers()) == (None, [])
    assert Path("profiles/slurm/profile.yaml").is_file()
    touch(Path(), "a.mp4", "results/clips/a/a-001.mp4")
    assert start_project(Path()) == 1
    assert read_config(Layers()).data == Path()
    assert list(read_sheets(".").videos.video) == ["a.mp4"]


def test_the_sheet_is_filled_from_a_folder(tmp_path):
    footage = tmp_path / "my tapes"
    halves = ["401585607 half 1.ts", "401585607 half 2.ts"]
    named = ["=Dončić, 'live'.MKV", "c.mp4", "Test/d.mov"]
    touch(footage, *halves, *named, "c.json", "._c.mp4", "notes.txt")
    start_project(Path(), footage)
    videos = read_sheets(".").videos
    assert list(videos.path) == [str(footage / name) for name in (*halves, *named)]
    assert list(videos.split) == ["train", "train", "test", "train", "test"]
    assert list(videos.plays) == ["401585607", "401585607", "", str(footage / "c.json"), ""]
    assert videos.game.nunique() == 4


@pytest.mark.parametrize(
    "names",
    [
        ("final-1", "final-2", "final-10"),
        ("final", "final (1)", "Final copy 2"),
        ("game3_part1", "game3_part2", "game3_OT"),
        ("game3q1", "game3q2", "game3 4Q"),
        ("final 1st half", "final second half", "final part B"),
        ("2024-01-05 Málaga 1", "2024-01-05 Ma\u0301laga 2", "2024-01-05 MÁLAGA 3of3"),
        ("VID_20240105_190000", "VID_20240105_193000", "VID_20240105_200000"),
        ("GH010123", "GH020123", "GH030123"),
        ("00001", "00002", "00003"),
        ("final/q1", "final/q2", "final/3"),
        ("half 1/final", "half 2/final", "overtime/final"),
        ("401585607/tip-off", "401585607/end", "end of 401585607"),
    ],
)
def test_the_numbered_files_of_a_game_stay_together(names):
    touch(Path(), *(f"{name}.mp4" for name in names))
    start_project(Path())
    videos = read_sheets(".").videos
    assert (len(videos), videos.game.nunique(), videos.split.nunique()) == (3, 1, 1)


@pytest.mark.parametrize(
    "names",
    [
        ("game1", "game2", "game3"),
        ("g01-1", "g02-1", "g03-1"),
        ("2024-01-05", "2024-01-06", "7.1.2024"),
        ("bos-ind-1", "cha-phx-1", "hou-sas-1"),
        ("1/q1", "2/q1", "3/q1"),
    ],
)
def test_games_are_told_apart(names):
    touch(Path(), *(f"{name}.mp4" for name in names))
    start_project(Path())
    videos = read_sheets(".").videos
    assert (videos.game.nunique(), list(videos.split)) == (3, ["train", "test", "train"])


def test_numbered_files_with_their_own_plays_share_only_a_split():
    touch(Path(), "lal-1.mp4", "lal-1.json", "lal-2.mp4", "lal-2.json")
    start_project(Path())
    videos = read_sheets(".").videos
    assert (videos.game.nunique(), videos.split.nunique()) == (2, 1)


def test_the_sport_is_written_and_kept():
    start_project(Path())
    assert read_config(Layers()).sport == "basketball"
    assert CliRunner().invoke(app, ["init", "--sport", "generic"]).exit_code == 0
    touch(Path(), "a.mp4")
    start_project(Path())
    assert (read_config(Layers()).sport, read_config(Layers()).data) == ("generic", Path())
    Path("config.yaml").write_text("seed: 1")
    with pytest.raises(UserError, match="Write `sport: generic` in it"):
        start_project(Path(), sport="generic")


def test_sheets_that_are_already_there_give_the_sport():
    Path("videos.csv").write_text("video,split,action\na.mp4,train,Diving\n")
    start_project(Path())
    assert read_config(Layers()).sport == "generic"


def test_nothing_of_the_users_is_overwritten():
    names = ["videos.csv", "events.csv", "config.yaml", "profiles/slurm/profile.yaml"]
    touch(Path(), "a.mp4", *names)
    for name in names:
        Path(name).write_text("video;split\nmine.mp4;train\n")
    start_project(Path())
    with pytest.raises(UserError, match="already lists videos"):
        start_project(Path(), Path())
    assert {Path(name).read_text() for name in names} == {"video;split\nmine.mp4;train\n"}


def test_a_folder_without_videos_is_refused():
    with pytest.raises(UserError, match="no videos in nowhere"):
        start_project(Path(), Path("nowhere"))
    assert not list(Path().iterdir())
