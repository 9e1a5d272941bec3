"""Starting Snakemake on the workflow that came with this installation."""

import json
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from whodunk.project.layers import ASSIGNMENTS_VARIABLE, Layers

PACKAGE = Path(__file__).resolve().parents[1]
_SETS_CORES = ("-c", "--cores", "-j", "--jobs", "-e", "--executor", "--profile")


def workflow_root() -> Path:
    """The folder of the Snakefile: inside the wheel, or else the checkout."""
    packaged = PACKAGE / "packaged"
    return packaged if packaged.is_dir() else PACKAGE.parents[1]


def snakemake_command(arguments: Sequence[str], files: Sequence[str | Path] = ()) -> list[str]:
    chosen = "SNAKEMAKE_PROFILE" in os.environ or any(a.startswith(_SETS_CORES) for a in arguments)
    cores = [] if chosen else ["--cores", "all"]
    layers = ["--configfile", *map(str, files)] if files else []
    snakefile = ["--snakefile", str(workflow_root() / "Snakefile")]
    return [sys.executable, "-m", "snakemake", *layers, *snakefile, *cores, *arguments]


def run_workflow(arguments: Sequence[str], layers: Layers) -> NoReturn:
    """Become Snakemake, so that signals and the exit status are its own."""
    layers.given()  # Snakemake would answer some faults with a traceback
    os.environ[ASSIGNMENTS_VARIABLE] = json.dumps(layers.assignments)
    os.execv(sys.executable, snakemake_command(arguments, layers.files))


def name_python_plainly() -> None:
    """Snakemake puts Python's path into commands unquoted, so a space in it fails every job."""
    if shlex.quote(sys.executable) != sys.executable:
        folder, sys.executable = os.path.split(sys.executable)
        os.environ["PATH"] = os.pathsep.join([folder, *os.get_exec_path()])
