"""What every workflow script needs: a log, and failures that show their cause."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from whodunk.errors import UserError
from whodunk.provenance import digest, stamp


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Messages of the `whodunk` loggers go to the rule's log and to the terminal."""
    logger = logging.getLogger("whodunk")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    name = " ".join([snakemake.rule, *snakemake.wildcards]).replace("%", "%%")
    for handler in (logging.FileHandler(snakemake.log[0], "w", "utf-8"), logging.StreamHandler()):
        handler.setFormatter(logging.Formatter(f"[{name}] %(message)s"))
        logger.addHandler(handler)
    try:
        yield
    except (UserError, OSError) as error:
        logger.error("%s", error)
        sys.exit(1)
    except Exception:
        logger.exception("This is a fault in whodunk. Please report it with this log.")
        sys.exit(1)


def fingerprint(snakemake: Any) -> str:
    """Equal only between attempts at the very same job, which may share a checkpoint."""
    return digest(repr([list(snakemake.params), [stamp(path) for path in snakemake.input]]))
