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

    def run(self, *arguments, succeeds=True, **changes):
        run = subprocess.run(
            self.command(*arguments, **changes),
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=600,
        )
        assert (run.returncode == 0) == succeeds, run.stdout[-4000:]
        assert "Traceback" not in run.stdout, run.stdout[-4000:]
        return run.stdout

    def jobs(self, *arguments, **changes):
        """How many jobs of each rule a run has."""
        rules = re.findall(r"^(?:local)?rule (\w+):", self.run(*arguments, **changes), re.MULTILINE)
        return Counter(rule for rule in rules if rule != "all")

    def planned(self, *arguments, **changes):
        return self.jobs("--dry-run", *arguments, **changes)
