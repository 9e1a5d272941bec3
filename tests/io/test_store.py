import resource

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
