"""What every workflow script needs: a log, a GPU, unchanged sources, and clear failures."""

import atexit
import gc
import logging
import os
import re
import shutil
import signal
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from whodunk.core.provenance import Digested, digest, files_of, stamp
from whodunk.core.runs import run_has_ended
from whodunk.errors import UserError
from whodunk.io.files import remove_drafts
from whodunk.project.gpus import own_gpu
from whodunk.project.terminal import CONSOLE_VARIABLE, erase_line

FAILED = "Failed: "
POLL_S = 0.2
MAX_CLEANUP_S = 5


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Messages of the `whodunk` loggers go to the rule's log and to the terminal.

    A brief console gets only the warnings.
    """
    atexit.register(gc.freeze)  # as the command does, for a quick exit
    _exit_with_run()
    logger = logging.getLogger("whodunk")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    logging.raiseExceptions = False  # on a full disk the log fails too
    name = " ".join([snakemake.rule, *filter(None, snakemake.wildcards)]).replace("%", "%%")
    terminal = logging.StreamHandler()
    if os.environ.get(CONSOLE_VARIABLE) == "brief":
        terminal.setLevel(logging.WARNING)
        terminal.addFilter(_make_room)
    for handler in (logging.FileHandler(snakemake.log[0], "w", "utf-8"), terminal):
        handler.setFormatter(logging.Formatter(f"[{name}] %(message)s"))
        logger.addHandler(handler)
    try:
        for path in snakemake.output:
            remove_drafts(path)
        with own_gpu(wanted=bool(snakemake.resources.get("gpu"))), unchanged(snakemake.params):
            yield
    except (UserError, OSError) as error:
        if not run_has_ended():  # Ctrl-C also stops ffmpeg, which is no failure
            logger.error("%s%s", FAILED, error)
        sys.exit(1)
    except Exception:
        logger.exception("%sthis is a fault in whodunk. Please report it with this log.", FAILED)
        sys.exit(1)


def _make_room(_: logging.LogRecord) -> bool:
    erase_line()
    return True


@contextmanager
def unchanged(params: Iterable[object]) -> Iterator[None]:
    """Fail if a file behind a parameter differs, at any moment, from what the run digested."""
    stamps = {path: s for p in params if isinstance(p, Digested) for path, s in p.stamps.items()}

    def change_times(path: str) -> list[int]:  # unlike a stamp, they show an edit that was undone
        return [file.stat().st_ctime_ns for file in files_of(path)]

    def refuse(changed: list[str]) -> None:
        if changed:
            raise UserError(f"{changed[0]} changed during the run. Run again to use it as it is.")

    before = {path: change_times(path) for path in stamps}
    refuse([path for path in stamps if stamp(path) != stamps[path]])
    yield
    refuse([path for path in stamps if change_times(path) != before[path]])


def _exit_with_run() -> None:
    """Once its run is interrupted or replaced, a job removes its drafts and exits quietly."""

    def watch() -> None:
        while not run_has_ended():
            time.sleep(POLL_S)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(MAX_CLEANUP_S)
        os._exit(1)

    if run_has_ended():
        sys.exit(1)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    threading.Thread(target=watch, daemon=True).start()


def stated_cause(log: str | Path) -> str:
    """What a failed job said last, with its name, or "" if it died without a word."""
    text = Path(log).read_text(encoding="utf-8", errors="replace") if Path(log).is_file() else ""
    found = re.search(rf"^\[.*?\] {FAILED}(?s:.*)", text, re.MULTILINE)
    return found[0].strip() if found else ""


def cause_of_failure(log: str | Path) -> str:
    return stated_cause(log) or (
        f"{log} names no cause. Look above, and see whether the job was refused or killed for its "
        "memory or time, or the disk is full."
    )


@contextmanager
def checkpoints(snakemake: Any) -> Iterator[Path]:
    """A folder that only attempts at the very same job share. It is removed once one succeeds."""
    own = Path(snakemake.config["results"], "checkpoints", snakemake.rule, *snakemake.wildcards)
    yield own / digest(repr([list(snakemake.params), [stamp(path) for path in snakemake.input]]))
    shutil.rmtree(own, ignore_errors=True)
