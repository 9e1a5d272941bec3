"""Starting Snakemake on the workflow that came with this installation."""

import itertools
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

PACKAGE = Path(__file__).resolve().parents[1]
_SETS_CORES = ("-c", "--cores", "-j", "--jobs", "-e", "--executor", "--profile")


def workflow_root() -> Path:
    """The folder of the Snakefile: inside the wheel, or else the checkout."""
    packaged = PACKAGE / "packaged"
    return packaged if packaged.is_dir() else PACKAGE.parents[1]


def snakemake_command(arguments: Sequence[str]) -> list[str]:
    chosen = "SNAKEMAKE_PROFILE" in os.environ or any(a.startswith(_SETS_CORES) for a in arguments)
    cores = [] if chosen else ["--cores", "all"]
    snakefile = str(workflow_root() / "Snakefile")
    return [sys.executable, "-m", "snakemake", "--snakefile", snakefile, *cores, *arguments]


def run_workflow(arguments: Sequence[str]) -> NoReturn:
    """Become Snakemake, so that signals and the exit status are its own."""
    for path in _config_files(arguments):  # Snakemake would answer some faults with a traceback
        from whodunk.project.config import read_given

        read_given(path)
    os.execv(sys.executable, snakemake_command(arguments))


def name_python_plainly() -> None:
    """Snakemake puts Python's path into commands unquoted, so a space in it fails every job."""
    if shlex.quote(sys.executable) != sys.executable:
        folder, sys.executable = os.path.split(sys.executable)
        os.environ["PATH"] = os.pathsep.join([folder, *os.get_exec_path()])


def _config_files(arguments: Sequence[str]) -> list[str]:
    files: list[str] = []
    for at, argument in enumerate(arguments, 1):
        option, _, value = argument.partition("=")
        if option in ("--configfile", "--configfiles"):
            following = itertools.takewhile(lambda text: text[:1] != "-", arguments[at:])
            files += [value] if value else following
    return files
