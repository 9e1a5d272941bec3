from pathlib import Path

import pytest

from whodunk.check import check_project
from whodunk.config import read_config
from whodunk.errors import UserError
from whodunk.sheets import read_sheets
from whodunk.starter import start_project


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
    assert check_project() == (None, [])
    assert Path("profiles/slurm/profile.yaml").is_file()
    touch(Path(), "a.mp4", "results/clips/a/a-001.mp4")
    assert start_project(Path()) == 1
    assert read_config().data == Path()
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
