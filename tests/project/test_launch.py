import subprocess
import sys

import pytest
from miniature import Project
from typer.main import get_command
from typer.testing import CliRunner

from whodunk.apps.cli import app
from whodunk.errors import UserError
from whodunk.project import launch
from whodunk.project.layers import ASSIGNMENTS_VARIABLE, Layers


@pytest.fixture(autouse=True)
def no_assignments(monkeypatch):
    """`run` sets the variables, which must not reach later tests."""
    monkeypatch.setenv(ASSIGNMENTS_VARIABLE, "[]")
    monkeypatch.setenv(launch.CONSOLE_VARIABLE, "")


@pytest.mark.parametrize(
    ("typed", "added"),
    [
        ("", "--cores all"),
        ("-np results/tables/table3.tex", "--cores all"),
        ("--quiet -- results/events.csv", "--cores all"),
        ("-c1", ""),
        ("--cores=4 -n", ""),
        ("--profile profiles/slurm", ""),
    ],
)
def test_arguments_reach_snakemake_as_typed(monkeypatch, typed, added):
    commands = []
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)
    monkeypatch.setattr(launch.os, "execv", lambda _, command: commands.append(command))
    CliRunner().invoke(app, ["run", *typed.split()])
    CliRunner().invoke(app, ["run", "--snakemake-output", *typed.split()])
    CliRunner().invoke(app, ["run", *typed.split(), "--snakemake-output"])
    expected = f"{added} {typed}".split()
    assert [commands[0][5:], commands[1][5:], commands[2][5:]] == [expected] * 3


def test_a_config_file_is_read_before_snakemake_stumbles_on_it(tmp_path, monkeypatch):
    monkeypatch.delattr(launch.os, "execv")
    (tmp_path / "c.yaml").write_text("seed: 1", encoding="utf-16")
    with pytest.raises(UserError, match="not UTF-8"):
        launch.run_workflow(["-n"], Layers([tmp_path / "c.yaml"]))


@pytest.mark.parametrize(
    ("text", "arguments", "succeeds", "shown"),
    [
        ("\ufeffresults:\tout\r\ndemo:\r\n\ttube_videos: 0\r\nplays:", [], True, "out/tables/"),
        ("seed: 1\nseed: 2", [], False, "line 2: `seed` is already set"),
        ("seed: 1\nseed: 2", ["--configfile", "config.yaml"], False, "`seed` is already set"),
    ],
)
def test_plain_snakemake_reads_a_typed_config(tmp_path, text, arguments, succeeds, shown):
    project = Project(tmp_path, {})
    command = project.command("--dry-run", *arguments)
    (tmp_path / "config.yaml").write_text(text, encoding="utf-8")
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    said = run.stdout + run.stderr
    assert (run.returncode == 0, shown in said, "Traceback" in said) == (succeeds, True, False)


def test_run_lays_files_and_assignments_over_config_yaml(tmp_path):
    (tmp_path / "config.yaml").write_text("data: gone\nresults: out\ndemo: {tube_videos: 0}")
    (tmp_path / "a.yaml").write_text("results: lost\nseed: -1")
    (tmp_path / "b.json").write_text('{"results": "there"}')
    typed = ["--configfile", "a.yaml", "b.json", "--config", "data=", "seed=1", "grounding.prior=0"]
    typed += ["clips={frames: 5}", "--dry-run", "--", "there/events.csv"]
    command = [sys.executable, "-m", "whodunk", "run", *typed]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stdout + run.stderr
    videos = (tmp_path / "there/demo/videos.csv").read_text()
    assert "game-" in videos and "drill" not in videos


def test_help_imports_nothing_heavy():
    code = "import sys, whodunk.apps.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60).split()
    assert not {"numpy", "pandas", "pydantic", "rich", "snakemake", "torch"} & set(loaded)


def test_every_command_explains_itself():
    for command in ["", *get_command(app).commands]:
        result = CliRunner().invoke(app, [*command.split(), "--help"])
        assert (result.exit_code, "Usage:" in result.output) == (0, True), command
