"""One GPU for each job. Snakemake counts GPUs, but never tells a job which one is its own."""

import fcntl
import itertools
import logging
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from whodunk.io.files import safe_name

VISIBLE = "CUDA_VISIBLE_DEVICES"
LOCKS = Path("/tmp")  # not TMPDIR, which schedulers make anew for each job
RETRY_S = 1
log = logging.getLogger(__name__)


def visible_gpus() -> dict[str, str]:
    """The GPUs that this process may use: the name that CUDA takes for each, and its UUID."""
    uuids = _installed()
    if VISIBLE not in os.environ:
        return {uuid: uuid for uuid in uuids.values()}
    names = os.environ[VISIBLE].replace(" ", "").split(",")
    valid = itertools.takewhile(re.compile(r"\d+|(GPU|MIG)-.+").fullmatch, names)  # as CUDA does
    return {name: uuids.get(name, name) for name in valid}


@contextmanager
def own_gpu(wanted: bool) -> Iterator[None]:
    """Show CUDA one GPU that no other job on this machine holds, or none if none is `wanted`."""
    if not wanted:
        os.environ[VISIBLE] = ""
    if not wanted or not (gpus := visible_gpus()):
        yield
        return
    for attempt in itertools.count():
        for name, uuid in gpus.items():
            with _locked(uuid) as ours:
                if ours:
                    os.environ[VISIBLE] = name
                    log.info("using GPU %s", name)
                    yield
                    return
        if attempt == 0:
            log.info("waiting for a GPU that another run of whodunk holds")
        time.sleep(RETRY_S)


def _installed() -> dict[str, str]:
    """UUIDs by index. Asking CUDA would fix its choice of devices before ours is made."""
    command = ["nvidia-smi", "--query-gpu=index,uuid", "--format=csv,noheader"]
    try:
        listed = subprocess.run(command, capture_output=True, text=True, timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired):
        return {}
    return dict(re.findall(r"^(\d+), (GPU-\S+)$", listed, re.MULTILINE))


@contextmanager
def _locked(uuid: str) -> Iterator[bool]:
    """The system frees the lock when its process dies. Any user can lock a folder in /tmp."""
    folder = LOCKS / f"whodunk-gpu-{safe_name(uuid)}"
    folder.mkdir(exist_ok=True)
    handle = os.open(folder, os.O_RDONLY | os.O_NOFOLLOW)
    try:
        with suppress(PermissionError):  # its maker has done so
            os.fchmod(handle, 0o755)
        ours = False
        with suppress(BlockingIOError):
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            ours = True
        yield ours
    finally:
        os.close(handle)
