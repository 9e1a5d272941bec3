"""What clusters need of every rule."""

import re
import textwrap

import pytest
import yte
from miniature import CHECKOUT, Project, stand_in

PROFILES = CHECKOUT / "workflow/profiles"
RULES = {
    found["name"]: textwrap.dedent(found["body"])
    for path in sorted(CHECKOUT.glob("workflow/rules/*.smk"))
    for found in re.finditer(
        r"^( *)rule (?P<name>\w+):\n(?P<body>(?:\1 .*\n)+)", path.read_text(), re.MULTILINE
    )
    if "script:" in found["body"]
}


def test_every_rule_declares_its_needs():
    needs = ["\nthreads:", "\nconda:", "\nlog:", "mem_mb=", "runtime=", "gpu="]
    assert len(RULES) > 20
    assert not [(name, need) for name in RULES for need in needs if need not in RULES[name]]


def test_downloads_never_go_to_a_compute_node():
    downloads = [body for name, body in RULES.items() if name.startswith("fetch_")]
    assert downloads and all("localrule: True" in body for body in downloads)


@pytest.mark.parametrize(
    ("profile", "partitions", "asked"),
    [
        ("slurm", r"cpu* (null)\ngpu gpu:4", "gpu=0"),
        ("slurm", r"main* gpu:a100:4", "gpu=1"),
        ("workstation", "", "gpu=0"),
    ],
)
def test_a_profile_asks_only_for_gpus_that_exist(tmp_path, monkeypatch, profile, partitions, asked):
    stand_in(
        tmp_path, monkeypatch, sinfo=f"printf '{partitions}'", sacct="", scontrol="", squeue=""
    )
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    arguments = ["results/candidates/game-1.h5", "--profile", PROFILES / profile]
    said = Project(tmp_path, {"demo": {"tube_videos": 0}}).run("--dry-run", *arguments)
    assert asked in said.partition("rule detect_players:")[2]


def slurm_status_command(folder, monkeypatch, accounting, min_job_age_s):
    sacct, scontrol = f"exit {int(not accounting)}", f"echo 'MinJobAge   = {min_job_age_s} sec'"
    stand_in(folder, monkeypatch, sinfo="", sacct=sacct, scontrol=scontrol)
    return yte.process_yaml((PROFILES / "slurm/profile.yaml").read_text())["slurm-status-command"]


@pytest.mark.parametrize(
    ("accounting", "min_job_age_s", "command"),
    [(True, 300, "sacct"), (True, 10, "sacct"), (False, 300, "squeue")],
)
def test_slurm_is_asked_where_it_remembers(
    tmp_path, monkeypatch, accounting, min_job_age_s, command
):
    assert slurm_status_command(tmp_path, monkeypatch, accounting, min_job_age_s) == command


def test_a_slurm_that_forgets_between_two_looks_is_refused(tmp_path, monkeypatch):
    with pytest.raises(SystemExit, match=r"MinJobAge of 120 s.* Use the profile `generic`"):
        slurm_status_command(tmp_path, monkeypatch, False, 120)
