import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import settings

# Tests share two cores, on which threads that spin while they wait slow all by several times.
os.environ.update(OMP_NUM_THREADS="1", OMP_WAIT_POLICY="PASSIVE")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of third-party data beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data is not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def _first_court(tmp_path_factory):
    from court import Court

    return Court(tmp_path_factory.mktemp("court")).create()


@pytest.fixture
def court(_first_court, tmp_path):
    """A project of its own for each test, cut and detected but without boxes."""
    return replace(_first_court, folder=shutil.copytree(_first_court.folder, tmp_path / "a court"))


@pytest.fixture(scope="session")
def browser():
    from chromium import chromium

    with chromium() as opened:
        yield opened
