"""Running a network on several frames or clips at once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import torch

MAX_AT_ONCE = 4  # each holds a clip's pictures
Item = TypeVar("Item")
Result = TypeVar("Result")


def side_by_side(
    work: Callable[[Item], Result], items: Iterable[Item], total: int = MAX_AT_ONCE
) -> Iterator[Result]:
    """`map`, with torch's threads shared out among a few of the `total` items.

    Cores then never wait for each other after a small layer, nor a GPU for the CPU's part.
    """
    threads = torch.get_num_threads()
    workers = min(threads, MAX_AT_ONCE, max(total, 1))
    pool = ThreadPoolExecutor(
        workers, initializer=torch.set_num_threads, initargs=(threads // workers,)
    )
    started: deque[Future[Result]] = deque()
    try:
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) > workers:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)
