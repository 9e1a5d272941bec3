import resource
from dataclasses import dataclass

import numpy as np
import pytest

from whodunk.errors import UserError
from whodunk.io import store


@pytest.mark.parametrize("room", [0, 3000, 30_000])
def test_a_disk_that_was_full_for_a_moment_leaves_no_file(tmp_path, room):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with (
        pytest.raises(UserError, match="Make room"),
        store.create(tmp_path / "a.h5", "a", {}) as file,
    ):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            file.update({str(name): np.ones(1000) for name in range(8)})
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.iterdir())


@dataclass
class Inner:
    values: np.ndarray
    rate: float


@dataclass
class Outer:
    inner: Inner
    nothing: np.ndarray


def test_a_nested_record_comes_back(tmp_path):
    with store.create(tmp_path / "a.h5", "a", {}) as file:
        store.write_record(file, Outer(Inner(np.arange(3), 0.5), np.zeros((0, 4))))
    with store.read(tmp_path / "a.h5", "a") as file:
        back = store.read_record(file, Outer)
    assert (list(back.inner.values), back.inner.rate) == ([0, 1, 2], 0.5)
    assert back.nothing.shape == (0, 4)
