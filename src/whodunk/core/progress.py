"""Progress as log lines, which read well on a terminal shared by jobs and in a cluster's log."""

import logging
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

EVERY_S = 15
Item = TypeVar("Item")
log = logging.getLogger(__name__)


def progress(items: Iterable[Item], total: int, what: str) -> Iterator[Item]:
    started = said = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if (now := time.monotonic()) - said > EVERY_S and done < total:
            said, left_min = now, (now - started) / done * (total - done) / 60
            log.info("%d of %d %s, about %.1f min left", done, total, what, left_min)
