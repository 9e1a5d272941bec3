import runpy
import tomllib

import pytest
from miniature import CHECKOUT
from packaging.requirements import Requirement

GENERATED = runpy.run_path(str(CHECKOUT / "scripts/generate.py"))["GENERATED"]


@pytest.mark.parametrize("path", GENERATED)
def test_a_generated_file_is_current(path):
    current = (CHECKOUT / path).read_text(encoding="utf-8") == GENERATED[path]()
    assert current, f"{path} is out of date. Run `make generate`."


def test_every_dependency_has_a_lower_bound_that_its_pin_meets():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    pins = dict(line.split("==") for line in (CHECKOUT / "requirements.lock").read_text().split())
    needs = [*project["dependencies"], *project["optional-dependencies"]["cluster"]]
    for need in map(Requirement, needs):
        assert ">=" in str(need) and pins[need.name] in need.specifier, need
