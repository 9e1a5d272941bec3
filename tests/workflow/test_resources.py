"""What clusters need of every rule."""

import re
import textwrap

import pytest
from project import CHECKOUT, Project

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
    for program in ("sinfo", "scontrol", "squeue"):  # stand-ins: no real cluster is asked
        (tmp_path / program).write_text(f"#!/bin/sh\nprintf '{partitions}'\n")
        (tmp_path / program).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    arguments = [
        "results/candidates/game-1.h5",
        "--profile",
        CHECKOUT / "workflow/profiles" / profile,
    ]
    said = Project(tmp_path, {"demo": {"tube_videos": 0}}).run("--dry-run", *arguments)
    assert asked in said.partition("rule detect_players:")[2]
