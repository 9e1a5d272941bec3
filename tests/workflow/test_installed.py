"""A user's project, run by the built wheel: one clean run, and then what can go wrong."""

import os
import resource
import shutil
import signal
import site
import subprocess
import sys
import sysconfig
import time
import venv
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import h5py
import pandas as pd
import pytest
import yaml
from miniature import CHECKOUT

from whodunk.demo.render import render_game
from whodunk.demo.settings import DemoSettings
from whodunk.demo.sheets import write_demo
from whodunk.project.guards import lock_results

DEMO = DemoSettings(
    height=216, fps=10, train_games=1, train_shots=5, test_shots=5, tube_videos=0, timed=True
)
TABLE = "results/tables/table2.csv"
BASELINES = "results/tables/baselines.csv"
FRAMES = ["results/frames/game-1.h5", "results/frames/game-2.h5"]
GAME_ID = "400000001"
MARGIN = 0.25  # more than one of the five test shots


@dataclass(frozen=True)
class Installed:
    program: Path
    folder: Path

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [self.program, *arguments],
            cwd=self.folder,
            env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            **options,
        )

    def __call__(self, *arguments, succeeds=True, **options):
        with self.start(*arguments, **options) as process:
            try:
                said = process.communicate(timeout=600)[0]
            finally:
                kill(process)
        assert (process.returncode == 0) == succeeds, said[-4000:]
        assert "Traceback" not in said, said[-4000:]
        return said

    def kill_at(self, pattern, *arguments):
        """Kill a run and its jobs as a power cut would, once a file appears."""
        with self.start("run", *arguments) as process:
            deadline = time.monotonic() + 300
            while not any(self.folder.glob(pattern)) and time.monotonic() < deadline:
                assert process.poll() is None, process.stdout.read()
                time.sleep(0.002)
            kill(process)

    def contents(self, *patterns):
        paths = [path for pattern in patterns for path in self.folder.glob(pattern)]
        return {path.relative_to(self.folder): path.read_bytes() for path in paths}

    def delete(self, *names):
        for name in names:
            (self.folder / name).unlink()


def kill(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


def install_wheel(folder):
    """Into an environment that borrows this one's packages, but not its whodunk."""
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    offline = ["--no-deps", "--no-index"]
    build = ["wheel", *offline, "--no-build-isolation", "--wheel-dir", folder, CHECKOUT]
    subprocess.run([*pip, *build], check=True, timeout=300)
    environment = folder / "an environment"
    venv.create(environment, symlinks=True)
    install = ["--python", environment, "install", *offline, *folder.glob("*.whl")]
    subprocess.run([*pip, *install], check=True, timeout=300, env=os.environ | {"PYTHONPATH": ""})
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    return environment / "bin" / "whodunk"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    top = tmp_path_factory.mktemp("installed")
    whodunk = Installed(install_wheel(top), top / "my season")
    folder = whodunk.folder
    write_demo(folder, DEMO)
    for number in range(2):
        render_game(folder / f"videos/game-{number + 1}.mp4", number, DEMO)
    (folder / "espn/game-1.json").rename(folder / f"espn/{GAME_ID}.reply")
    sheet = folder / "videos.csv"
    listed = sheet.read_text().replace("espn/game-1.json", GAME_ID)
    sheet.write_text(listed.replace("espn/game-2.json", ""))  # events.csv has its shots

    whodunk("init")
    settings = {
        "plays": {
            "saved": "espn",
            **dict.fromkeys(["api_url", "cdn_url", "page_url"], "no-network://"),
        },
        "protocol": {"levels": [1], "repeats": 1, "amounts": []},  # all else is the default recipe
    }
    with (folder / "config.yaml").open("a") as config:
        yaml.safe_dump(settings, config)
    whodunk("run", TABLE, BASELINES)
    shutil.copytree(folder, top / "clean", symlinks=True)
    return whodunk


@pytest.fixture
def whodunk(finished):
    yield finished
    shutil.rmtree(finished.folder)
    shutil.copytree(finished.folder.with_name("clean"), finished.folder, symlinks=True)


def test_the_wheel_makes_a_table_where_paths_have_spaces(whodunk):
    overall = pd.read_csv(whodunk.folder / TABLE, index_col=0).loc["overall"]
    assert overall[["data", "training clips"]].tolist() == ["my season", 5]
    said = whodunk("run", TABLE, "--snakemake-output")
    assert "Nothing to be done" in said
    assert "site-packages/whodunk/packaged" in said


def test_the_default_recipe_beats_the_baselines(whodunk):
    accuracy = pd.read_csv(whodunk.folder / BASELINES, index_col=0)["inductive mean"]
    bar = accuracy[["random", "largest box", "most central box"]].max() + MARGIN
    learnt = ["purely weak", "supervised only", "semi-supervised with attention", "all boxes"]
    assert (accuracy[learnt] > bar).all(), accuracy


def test_a_released_model_applies_to_a_new_project(whodunk):
    released = CHECKOUT / "tests/stored/v1/shooter.safetensors"
    whodunk("run", "results/predictions.csv", "--config", f"model={released}")
    overlaps = pd.read_csv(whodunk.folder / "results/predictions.csv").iou.dropna()
    assert (overlaps > 0.5).mean() > 0.5


def test_a_renamed_project_redoes_nothing(whodunk):
    moved = replace(whodunk, folder=whodunk.folder.rename(whodunk.folder.with_name("renamed")))
    try:
        assert "Nothing to be done" in moved("run", TABLE)
    finally:
        moved.folder.rename(whodunk.folder)


def test_an_older_saved_reply_put_back_reruns_its_game(whodunk):
    reply = whodunk.folder / f"espn/{GAME_ID}.reply"
    reply.write_text(reply.read_text() + " ")
    os.utime(reply, (0, 0))
    assert "rule parse_plays:" in whodunk("run", "--dry-run", TABLE)


def test_a_broken_video_stops_only_its_own_game(whodunk):
    whodunk.delete(TABLE, *FRAMES)
    video = whodunk.folder / "videos/game-2.mp4"
    video.write_bytes(video.read_bytes()[:5000])
    failure_first = [
        "--snakemake-output",
        "--cores",
        "1",
        "--prioritize",
        "results/events/game-2.csv",
    ]
    said = whodunk(
        "run", TABLE, *FRAMES, *failure_first, "--omit-from", "detect_players", succeeds=False
    )
    assert said.index("Failed:") < said.index("localrule cut_clips:")
    ending = "\n".join(said.splitlines()[-12:])
    assert "game-2.mp4 is not a readable video" in ending
    assert [(whodunk.folder / name).exists() for name in (*FRAMES, TABLE)] == [True, False, False]


def test_a_run_killed_in_training_resumes_to_the_same_tables(whodunk):
    results = ("results/tables/*", "results/scores/*", "results/models/*")
    clean = whodunk.contents(*results)
    gains, log = (
        "results/grounding/gains/attention.h5",
        "results/logs/train_grounding/attention.log",
    )
    whodunk.delete(TABLE, "results/scores/table2.json", gains, log)
    whodunk.delete("results/grounding/predictions/attention.h5")
    whodunk.kill_at(log, TABLE)
    assert not (whodunk.folder / TABLE).exists()
    # As if the job had died between writing its files and Snakemake's record of them.
    for name in (gains, "results/models/attention.safetensors"):
        (whodunk.folder / name).write_bytes(b"half")
    whodunk("run", TABLE, BASELINES)
    assert whodunk.contents(*results) == clean


def test_a_run_killed_while_writing_leaves_nothing_behind(whodunk):
    clean = whodunk.contents(FRAMES[0], "results/clips/game-1/*")
    whodunk.delete(FRAMES[0])
    whodunk.kill_at("results/frames/.*.part.h5", FRAMES[0])
    assert not (whodunk.folder / FRAMES[0]).exists()
    whodunk("run", FRAMES[0])
    assert whodunk.contents(FRAMES[0], "results/clips/game-1/*") == clean
    assert not list(whodunk.folder.glob("results/**/.*.part*"))


def test_a_full_disk_leaves_no_partial_file(whodunk):
    frames = whodunk.folder / FRAMES[0]
    clean, room = frames.read_bytes(), frames.stat().st_size // 2
    frames.unlink()

    def fill_disk():  # needs no root, unlike a small file system, and fails writes alike
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    said = whodunk("run", FRAMES[0], succeeds=False, preexec_fn=fill_disk)
    assert "[cut_clips game-1] Failed: Could not write" in said
    assert not list(frames.parent.glob("*game-1*"))
    whodunk("run", FRAMES[0])
    assert frames.read_bytes() == clean
    with h5py.File(frames) as file:
        assert len(file["times_s"]) == 5


def test_forcing_and_deleting_touch_no_input(whodunk):
    def inputs():
        files = whodunk.contents("*.csv", "*.yaml", "videos/*", "espn/*")
        return {name: (files[name], (whodunk.folder / name).stat().st_mtime_ns) for name in files}

    before = inputs()
    assert len(before) == 8
    # The rules up to this file are those that read footage, sheets and replies.
    said = whodunk("run", "--forceall", "results/truth/game-1.h5")
    assert all(name in said for name in ("Fetch plays", "Cut clips", "Label frames"))
    whodunk("run", "--delete-all-output")
    assert not whodunk.contents("results/**/*.h5", "results/tables/*", "results/plays/*")
    assert inputs() == before


def test_results_may_not_share_a_folder_with_the_sheets(whodunk):
    said = whodunk("run", "--delete-all-output", "--config", "results=.", succeeds=False)
    assert "lies in the results folder" in said
    assert (whodunk.folder / "events.csv").exists()


def test_a_second_run_is_refused(whodunk):
    whodunk.delete(TABLE)
    with lock_results(whodunk.folder / "results"):
        assert "Another run is writing to results" in whodunk("run", TABLE, succeeds=False)
    assert not (whodunk.folder / TABLE).exists()
