import threading

import pytest
import torch

from whodunk.core.parallel import side_by_side


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def test_items_overlap_on_a_thread_each_and_keep_their_order():
    both_started = threading.Barrier(2, timeout=30)

    def work(item):
        both_started.wait()
        return item, torch.get_num_threads()

    assert list(side_by_side(work, range(6), 6)) == [(item, 1) for item in range(6)]
    assert torch.get_num_threads() == 2


def test_a_single_item_gets_all_threads():
    assert list(side_by_side(lambda _: torch.get_num_threads(), [0], 1)) == [2]


def test_few_items_are_held():
    items = iter(range(100))
    results = side_by_side(str, items, 100)
    assert (next(results), next(items)) == ("0", 3)
    results.close()


def test_a_failure_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(side_by_side(lambda item: 1 / item, [2, 1, 0, 1], 4))
    assert torch.get_num_threads() == 2
