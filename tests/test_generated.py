import runpy

import pytest
from project import CHECKOUT

GENERATED = runpy.run_path(str(CHECKOUT / "scripts/generate.py"))["GENERATED"]


@pytest.mark.parametrize("path", GENERATED)
def test_a_generated_file_is_current(path):
    current = (CHECKOUT / path).read_text(encoding="utf-8") == GENERATED[path]()
    assert current, f"{path} is out of date. Run `make generate`."
