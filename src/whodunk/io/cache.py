"""Arrays that are slow to compute, kept on disk so that an interrupted job need not redo them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from whodunk.io.files import atomic


def cached(path: Path, compute: Callable[[], Mapping[str, Any]]) -> dict[str, np.ndarray]:
    """`path` ends in .npz, and its name must stand for all that the arrays depend on."""
    if not path.exists():
        arrays = compute()
        with atomic(path) as draft:
            np.savez(draft, **arrays)
    with np.load(path) as saved:
        return dict(saved)
