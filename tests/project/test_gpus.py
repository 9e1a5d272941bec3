import os
import subprocess
import sys

import pytest
from miniature import CHECKOUT, Project

from whodunk.project import gpus

JOB = """
import os, sys
from pathlib import Path
from whodunk.project import gpus
gpus.LOCKS, gpus.RETRY_S = Path(sys.argv[1]), 0.01
gpus.log.info = lambda message, *_: message.startswith("waiting") and print("waiting", flush=True)
with gpus.own_gpu(wanted=True):
    print(os.environ[gpus.VISIBLE], flush=True)
    input()
"""


@pytest.fixture
def install_gpus(tmp_path, monkeypatch):
    """Stands in for the driver's `nvidia-smi`."""

    def install(count):
        listed = "".join(f"{index}, GPU-{'abc'[index]}\n" for index in range(count))
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\nprintf '{listed or 'No devices'}'\n")
        (tmp_path / "nvidia-smi").chmod(0o755)

    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.setenv(gpus.VISIBLE, "to be restored")
    monkeypatch.delenv(gpus.VISIBLE)
    return install


@pytest.mark.parametrize(
    ("visible", "names"),
    [("2, 0", ["2", "0"]), ("", []), ("-1", []), ("NoDevFiles", []), ("MIG-x", ["MIG-x"])],
)
def test_the_users_choice_of_gpus_holds(install_gpus, monkeypatch, visible, names):
    install_gpus(3)
    monkeypatch.setenv(gpus.VISIBLE, visible)
    assert list(gpus.visible_gpus()) == names


def test_a_job_that_asks_for_no_gpu_sees_none(install_gpus):
    install_gpus(1)
    with gpus.own_gpu(wanted=False):
        assert os.environ[gpus.VISIBLE] == ""


def test_each_job_gets_its_own_gpu_and_a_killed_one_frees_it(install_gpus, tmp_path):
    install_gpus(2)
    jobs = []

    def start(**environment):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-c", JOB, tmp_path]
        jobs.append(subprocess.Popen(command, env=os.environ | environment, **pipes))
        return jobs[-1].stdout.readline().strip()

    try:
        assert [start(CUDA_VISIBLE_DEVICES="0"), start(), start()] == ["0", "GPU-b", "waiting"]
        jobs[0].kill()
        assert jobs[2].stdout.readline().strip() == "GPU-a"
    finally:
        for job in jobs:
            job.kill()
            job.communicate()


@pytest.mark.parametrize(("count", "asked"), [(0, 0), (2, 1)])
def test_plain_snakemake_counts_the_gpus(install_gpus, tmp_path, count, asked):
    install_gpus(count)
    project = Project(tmp_path, {"demo": {"tube_videos": 0}})
    said = project.run("--dry-run", "results/candidates/game-1.h5")
    assert f"gpu={asked}" in said.partition("rule detect_players:")[2]
    assert f"{CHECKOUT}/profiles/default" in said
