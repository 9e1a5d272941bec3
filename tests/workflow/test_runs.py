"""What every rule gets for free, tried on a toy rule in the real workflow's frame."""

import json
import os
import re
import shutil
import signal
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from miniature import CHECKOUT, Project, stand_in

from whodunk.project.jobs import checkpoints

TOY = Path(__file__).with_name("toy")


def write_workflow(root):
    """The real Snakefile, with the toy in place of the stages."""
    for part in ("workflow", "profiles"):
        shutil.copytree(CHECKOUT / part, root / part)
    (root / "src").symlink_to(CHECKOUT / "src")
    shutil.copy(TOY / "toy.smk", root / "workflow/rules/page.smk")
    shutil.copy(TOY / "note.py", root / "workflow/scripts")
    stages = r"include: .*/(?!common|sources|page|run)\w+\.smk.\n"
    (root / "Snakefile").write_text(re.sub(stages, "", (CHECKOUT / "Snakefile").read_text()))
    return root


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    top = tmp_path_factory.mktemp("toy")
    for name, text in {
        "footage/a.mp4": "no job decodes it",
        "season/a.json": "the log",
        "season/videos.csv": "video,split,game,plays\n../footage/a.mp4,train,a,a.json\n",
        "season/events.csv": "video,time_s,action\n../footage/a.mp4,1,dunk\n",
    }.items():
        (top / name).parent.mkdir(exist_ok=True)
        (top / name).write_text(text)
    project = Project(top / "season", {"data": "."}, write_workflow(tmp_path_factory.mktemp("w")))
    project.run()
    return project


@pytest.fixture
def project(finished, tmp_path):
    """A copy under another name, and of the footage beside it."""
    shutil.copytree(finished.folder.with_name("footage"), tmp_path / "footage")
    return replace(finished, folder=shutil.copytree(finished.folder, tmp_path / "a copy"))


@contextmanager
def held(project, names, *arguments, **changes):
    """A run whose jobs wait at `names`, and those jobs' pids."""
    for name in names:
        (project.folder / f"hold-{name}").touch()
    marks = [project.folder / f"held-{name}" for name in names]
    with project.start(*arguments, **changes) as run:
        try:
            deadline = time.monotonic() + 120
            while not all(map(os.path.islink, marks)):
                assert run.poll() is None, ending(run)
                assert time.monotonic() < deadline
                time.sleep(0.01)
            yield run, [int(os.readlink(mark)) for mark in marks]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)


def release(project):
    for hold in project.folder.glob("hold-*"):
        hold.unlink()


def ending(run):
    """All that a run said, once it and its jobs have ended."""
    return run.communicate(timeout=120)[0]


def notes(project):
    paths = sorted(p for p in project.folder.glob("results/*.json") if p.stem != "shards")
    return [json.loads(path.read_text()) for path in paths]


def test_a_project_moved_with_its_footage_redoes_nothing(project):
    assert not project.planned()


def test_a_job_that_outlives_its_run_overwrites_nothing(project):
    with held(project, ["second"], seed=1) as (run, (orphan,)):
        os.kill(orphan, signal.SIGSTOP)  # so that it wakes only after the next run has ended
        run.kill()
        release(project)
        project.run(seed=2)
        os.kill(orphan, signal.SIGCONT)
        ending(run)
    assert notes(project) == [[2, [1], "the log"]] * 2


def test_ctrl_c_stops_all_jobs_quietly(project):
    targets = ["results/first.json", "results/other.json"]
    with held(project, ["first", "importing-other"], *targets, seed=1) as (run, _):
        os.killpg(run.pid, signal.SIGINT)
        time.sleep(0.2)
        (project.folder / "hold-importing-other").unlink()
        said = ending(run)
    assert run.returncode != 0
    assert "Interrupted. The same command continues" in said
    assert not re.search("Traceback|Exception|Error|Failed", said), said
    assert not list(project.folder.glob("results/.*.part*"))


def test_cluster_jobs_read_the_sheets_and_settings_that_the_run_began_with(
    project, tmp_path, monkeypatch
):
    """This scheduler passes on little of the environment."""
    submit = 'env -i PATH="$PATH" PYTHONPATH="$PYTHONPATH" HOME="$HOME" sh "$script"'
    sbatch = f"for script; do :; done; {submit} >&2 & echo 7"
    stand_in(tmp_path, monkeypatch, sbatch=sbatch, scancel="")
    profile = CHECKOUT / "workflow/profiles/generic"
    cluster = ["--profile", profile, "--seconds-between-status-checks=1"]
    with held(project, ["first"], *cluster, seed=1) as (run, _):
        (project.folder / "config.yaml").write_text("data: .\nseed: 2\n")
        (project.folder / "events.csv").write_text("video,time_s,action\n../footage/a.mp4,5,dunk")
        release(project)
        said = ending(run)
    assert notes(project) == [[1, [1], "the log"]] * 2, said


def test_a_file_edited_during_the_run_fails_its_job_and_the_next_run_makes_up_for_it(project):
    """Snakemake records a failed job as done, and would keep what was made from its old output."""
    log = project.folder / "a.json"
    with held(project, ["importing-first"], seed=1) as (run, _):
        kept = log.rename(project.folder / "kept")
        log.write_text("an edited log")
        release(project)
        assert "a.json changed during the run" in ending(run)
    kept.replace(log)
    project.run(seed=1)
    assert notes(project) == [[1, [1], "the log"]] * 2


@pytest.mark.parametrize(
    ("file", "shift_s", "jobs"),
    [
        pytest.param("second.json", -60, 1, id="put back from a backup"),
        pytest.param("logs/second.log", 60, 1, id="made again by a job without a record"),
        pytest.param("second.json", 60, 0, id="edited by hand"),
    ],
)
def test_a_result_is_redone_unless_its_record_describes_it(project, file, shift_s, jobs):
    path = project.folder / "results" / file
    os.utime(path, (path.stat().st_mtime + shift_s,) * 2)
    assert project.planned()["note"] == jobs


def test_only_attempts_at_the_same_job_share_checkpoints(tmp_path):
    def attempt(variant, seed=0):
        job = {"rule": "train_grounding", "wildcards": [variant], "params": [seed], "input": []}
        return checkpoints(SimpleNamespace(config={"results": tmp_path}, **job))

    def fail(*job):
        with suppress(KeyboardInterrupt), attempt(*job) as folder:
            folder.mkdir(parents=True)
            raise KeyboardInterrupt
        return folder

    semi, reseeded, weak = fail("semi"), fail("semi", 1), fail("weak")
    with attempt("semi") as resumed:
        assert resumed == semi and semi.exists()
    assert [folder.exists() for folder in (semi, reseeded, weak)] == [False, False, True]
