"""What every workflow script needs: a log, a GPU of its own, and failures that show their cause."""

import atexit
import gc
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from whodunk.errors import UserError
from whodunk.files import remove_drafts
from whodunk.gpus import own_gpu
from whodunk.provenance import digest, stamp

FAILED = "Failed: "


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Messages of the `whodunk` loggers go to the rule's log and to the terminal."""
    atexit.register(gc.freeze)  # as the command does, for a quick exit
    logger = logging.getLogger("whodunk")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    logging.raiseExceptions = False  # on a full disk the log fails too
    name = " ".join([snakemake.rule, *snakemake.wildcards]).replace("%", "%%")
    for handler in (logging.FileHandler(snakemake.log[0], "w", "utf-8"), logging.StreamHandler()):
        handler.setFormatter(logging.Formatter(f"[{name}] %(message)s"))
        logger.addHandler(handler)
    try:
        for path in snakemake.output:
            remove_drafts(path)
        with own_gpu(wanted=bool(snakemake.resources.get("gpu"))):
            yield
    except (UserError, OSError) as error:
        logger.error("%s%s", FAILED, error)
        sys.exit(1)
    except Exception:
        logger.exception("%sthis is a fault in whodunk. Please report it with this log.", FAILED)
        sys.exit(1)


def cause_of_failure(log: str | Path) -> str:
    """What a failed job said last, with its name."""
    text = Path(log).read_text(encoding="utf-8", errors="replace") if Path(log).is_file() else ""
    if found := re.search(rf"^\[.*?\] {FAILED}(?s:.*)", text, re.MULTILINE):
        return found[0].strip()
    return (
        f"{log} names no cause. Look above, and see whether the job was refused or killed for its "
        "memory or time, or the disk is full."
    )


def fingerprint(snakemake: Any) -> str:
    """Equal only between attempts at the very same job, which may share a checkpoint."""
    return digest(repr([list(snakemake.params), [stamp(path) for path in snakemake.input]]))
