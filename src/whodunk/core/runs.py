"""Only the latest run may write results.

A run has a file in `results/.runs/`, which its jobs find through the environment. The next run
deletes that file, and so stops any job that outlived its own run, here or on a cluster.
"""

import os
import pickle
import uuid
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from whodunk.errors import UserError

RUN_VARIABLE = "WHODUNK_RUN"


def begin_run(results: Path, snapshot: object) -> None:
    """Replace any earlier run. `snapshot` is what this one has read, for its jobs on a cluster."""
    folder = results / ".runs"
    folder.mkdir(parents=True, exist_ok=True)
    for earlier in folder.iterdir():
        earlier.unlink()
    file = folder / uuid.uuid4().hex
    file.write_bytes(pickle.dumps(snapshot))
    os.environ[RUN_VARIABLE] = quote(bytes(file))  # Snakemake passes it through a shell


def end_run() -> None:
    if file := _run_file():
        file.unlink(missing_ok=True)


def read_snapshot() -> Any:
    """What the run that started this process has read. None if no run started it."""
    require_current_run()
    file = _run_file()
    return file and pickle.loads(file.read_bytes())


def run_has_ended() -> bool:
    file = _run_file()
    return file is not None and not os.path.exists(file)


def require_current_run() -> None:
    if run_has_ended():
        raise UserError("This job's run was interrupted, or a later run has replaced it.")


def _run_file() -> Path | None:
    name = os.environ.get(RUN_VARIABLE)
    return Path(unquote(name, errors="surrogateescape")) if name else None
