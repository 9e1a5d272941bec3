"""A miniature project for tests of the whole workflow."""

import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import yaml

CHECKOUT = Path(__file__).resolve().parents[1]


def save_tiny_backbone(folder):
    """An untrained timm CNN, as the hub would give it."""
    import timm
    import torch
    from safetensors.torch import save_file

    torch.manual_seed(0)
    folder.mkdir(parents=True)
    save_file(timm.create_model("test_resnet").state_dict(), folder / "model.safetensors")
    (folder / "config.json").write_text('{"architecture": "test_resnet"}')
    return folder


def stand_in(folder, monkeypatch, **programs):
    """Shell scripts that hide the programs of these names, so that no real cluster is asked."""
    for name, script in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=":")


@dataclass
class Project:
    """Runs `root`'s workflow and source in `folder`."""

    folder: Path
    config: dict
    root: Path = CHECKOUT

    def command(self, *arguments, **changes):
        (self.folder / "config.yaml").write_text(yaml.safe_dump(self.config | changes))
        snakefile = self.root / "Snakefile"
        return [sys.executable, "-m", "snakemake", "-s", snakefile, "--cores", "2", *arguments]

    @property
    def environment(self):
        return os.environ | {"PYTHONPATH": str(self.root / "src")}

    @property
    def _process_options(self):
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return {"cwd": self.folder, "env": self.environment, **output}

    def start(self, *arguments, **changes):
        """A run in a process group of its own."""
        command = self.command(*arguments, **changes)
        return subprocess.Popen(command, start_new_session=True, **self._process_options)

    def run(self, *arguments, succeeds=True, **changes):
        command = self.command(*arguments, **changes)
        run = subprocess.run(command, timeout=600, **self._process_options)
        assert (run.returncode == 0) == succeeds, run.stdout[-4000:]
        assert "Traceback" not in run.stdout, run.stdout[-4000:]
        return run.stdout

    def jobs(self, *arguments, **changes):
        """How many jobs of each rule a run has."""
        rules = re.findall(r"^(?:local)?rule (\w+):", self.run(*arguments, **changes), re.MULTILINE)
        return Counter(rule for rule in rules if rule != "all")

    def planned(self, *arguments, **changes):
        return self.jobs("--dry-run", *arguments, **changes)
