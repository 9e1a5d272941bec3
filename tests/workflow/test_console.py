"""What `whodunk run` shows, tried on the toy rule."""

import os
import pty
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from miniature import Project
from workflow.test_runs import ending, held, release, write_workflow

REPORT = """
TARGETS += [R / "report.html"]

rule render_page:
    input: R / "second.json"
    output: R / "report.html"
    log: R / "logs/render_page.log"
    shell: "echo 'Two shots.' > {R}/headline.txt; touch {output}"
"""


class Launched(Project):
    def command(self, *arguments, **changes):
        super().command(**changes)
        return [sys.executable, "-m", "whodunk", "run", *arguments]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """A checkout of its own, in which the launcher finds the toy workflow."""
    root = write_workflow(tmp_path_factory.mktemp("w"))
    source = (root / "src").resolve()
    (root / "src").unlink()
    shutil.copytree(source, root / "src", ignore=shutil.ignore_patterns("*.safetensors"))
    with (root / "workflow/rules/page.smk").open("a") as rules:
        rules.write(REPORT)
    return root


@pytest.fixture
def project(root, tmp_path):
    (tmp_path / "a.mp4").write_text("no job decodes it")
    (tmp_path / "a.json").write_text("the log")
    (tmp_path / "videos.csv").write_text("video,split,plays\na.mp4,train,a.json\n")
    return Launched(tmp_path, {"data": ".", "sport": "basketball"}, root)


def test_a_run_shows_its_stages_and_ends_with_the_answer(project):
    answer = ["", "Two shots.", f"The report is {project.folder}/results/report.html"]
    sport, *lines = re.sub(r" +\d+:\d\d$", "", project.run(), flags=re.M).splitlines()
    assert "basketball" in sport
    assert [line.split() for line in lines[:2]] == [
        ["[1/2]", "Note", "2", "jobs"],
        ["[2/2]", "Render", "page", "1", "job"],
    ]
    assert lines[2:] == answer
    (log,) = project.folder.glob(".snakemake/log/*")
    assert "rule note:" in log.read_text()

    done = "Nothing to be done: the results are up to date."
    assert project.run().splitlines()[1:] == [done, *answer]
    said = project.run("results/first.json", "--snakemake-output", seed=1)
    assert "rule note:" in said and "[1/1]" not in said
    assert said.endswith(f"The results are in {project.folder}/results.\n")  # the report is old


def test_a_dry_run_and_a_wrong_option_get_snakemakes_answer(project):
    said = project.run("-n")
    assert "rule note:" in said and "The re" not in said
    assert "unrecognized arguments: --corse" in project.run("--corse", succeeds=False)


def test_files_under_a_games_old_name_are_pointed_out(project):
    (project.folder / "results/frames").mkdir(parents=True)
    for name in ("a", "a-json-1234abcd"):
        (project.folder / f"results/frames/{name}.h5").touch()
    assert "no longer in use, such as a-json-1234abcd" in project.run("results/first.json")


def test_a_failure_ends_with_its_cause(project):
    with held(project, ["importing-first"]) as (run, _):
        (project.folder / "a.json").write_text("an edited log")
        release(project)
        said = ending(run)
    assert run.returncode == 1
    assert said.count("a.json changed during the run") == 2
    assert len(said.splitlines()) < 9 and "Complete log" in said and "The re" not in said, said


def test_a_killed_job_gets_snakemakes_account(project):
    with held(project, ["first"]) as (run, (job,)):
        os.kill(job, signal.SIGKILL)
        said = ending(run)
    assert run.returncode == 1
    assert "Error in rule note" in said and "names no cause" in said


def test_a_terminal_shows_the_work_in_hand_until_ctrl_c(project):
    (project.folder / "hold-second").touch()
    screen, terminal = pty.openpty()
    options = {"cwd": project.folder, "env": project.environment, "start_new_session": True}
    with subprocess.Popen(project.command(), stderr=terminal, **options) as run:
        os.close(terminal)
        said = b""
        while b"1 of 2 jobs" not in said:
            said += os.read(screen, 1000)
        os.killpg(run.pid, signal.SIGINT)
        with suppress(OSError):
            while more := os.read(screen, 1000):
                said += more
    os.close(screen)
    assert run.returncode != 0
    assert b"Interrupted. The same command" in said and b"Traceback" not in said
