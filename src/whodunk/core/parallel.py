"""Running a network on several frames or clips at once."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

MAX_AT_ONCE = 4  # each holds a clip's pictures
Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count() -> int:
    """The threads that this job may use. Snakemake states them in OMP_NUM_THREADS."""
    if (stated := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        return max(int(stated), 1)
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def side_by_side(
    work: Callable[[Item], Result], items: Iterable[Item], total: int = MAX_AT_ONCE, ahead: int = 0
) -> Iterator[Result]:
    """`map` on a few of the `total` items at once. Where torch is loaded, they share its threads.

    Cores then never wait for each other after a small layer, nor a GPU for the CPU's part.
    `ahead` more items wait their turn, so that the workers go on while the caller is busy.
    """
    threads = thread_count()
    workers = min(threads, MAX_AT_ONCE, max(total, 1))
    pool = ThreadPoolExecutor(workers, initializer=_limit_torch, initargs=(threads // workers,))
    started: deque[Future[Result]] = deque()
    try:
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) > workers + ahead:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        _limit_torch(threads)


def _limit_torch(threads: int) -> None:
    if set_threads := getattr(sys.modules.get("torch"), "set_num_threads", None):
        set_threads(threads)
