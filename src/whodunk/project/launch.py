"""Starting Snakemake on the workflow that came with this installation."""

import io
import json
import os
import shlex
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr
from pathlib import Path
from typing import NoReturn

from whodunk.project.layers import ASSIGNMENTS_VARIABLE, Layers
from whodunk.project.terminal import CONSOLE_VARIABLE

PACKAGE = Path(__file__).resolve().parents[1]
_SETS_CORES = ("-c", "--cores", "-j", "--jobs", "-e", "--executor", "--profile")


def workflow_root() -> Path:
    """The folder of the Snakefile: inside the wheel, or else the checkout."""
    packaged = PACKAGE / "packaged"
    return packaged if packaged.is_dir() else PACKAGE.parents[1]


def snakemake_arguments(arguments: Sequence[str], files: Sequence[str | Path] = ()) -> list[str]:
    chosen = "SNAKEMAKE_PROFILE" in os.environ or any(a.startswith(_SETS_CORES) for a in arguments)
    cores = [] if chosen else ["--cores", "all"]
    layers = ["--configfile", *map(str, files)] if files else []
    snakefile = ["--snakefile", str(workflow_root() / "Snakefile")]
    return [*layers, *snakefile, *cores, *arguments]


def run_workflow(arguments: Sequence[str], layers: Layers, brief: bool = True) -> NoReturn:
    """Become Snakemake, so that signals and the exit status are its own."""
    layers.given()  # Snakemake would answer some faults with a traceback
    os.environ[ASSIGNMENTS_VARIABLE] = json.dumps(layers.assignments)
    os.environ[CONSOLE_VARIABLE] = "brief" if brief else "full"
    start = [sys.executable, "-m", __name__ if brief else "snakemake"]
    os.execv(sys.executable, [*start, *snakemake_arguments(arguments, layers.files)])


def name_python_plainly() -> None:
    """Snakemake puts Python's path into commands unquoted, so a space in it fails every job."""
    if shlex.quote(sys.executable) != sys.executable:
        folder, sys.executable = os.path.split(sys.executable)
        os.environ["PATH"] = os.pathsep.join([folder, *os.get_exec_path()])


def _start_briefly() -> NoReturn:
    """Snakemake's `main`, without the line about its profile, which no option silences."""
    from snakemake.cli import args_to_api, parse_args
    from snakemake.exceptions import print_exception

    said, sys.argv[0] = io.StringIO(), "whodunk run"
    try:
        try:
            with redirect_stderr(said):
                parser, arguments = parse_args(None)
        finally:
            lines = said.getvalue().splitlines(keepends=True)
            sys.stderr.writelines(line for line in lines if not line.startswith("Using "))
        sys.exit(0 if args_to_api(arguments, parser) else 1)
    except Exception as error:
        print_exception(error)
        sys.exit(1)


if __name__ == "__main__":
    _start_briefly()
