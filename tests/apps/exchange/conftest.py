import numpy as np
import pytest
from court import FPS, HEIGHT, WIDTH, person
from sightings import observed

from whodunk.apps.exchange.follow import Follower


class Blocks:
    """Stands in for the detector, which takes the court's blocks for no players."""

    def watch(self, stretches):
        for stretch in stretches:
            times_s = np.arange(stretch.start_s, stretch.end_s, 1 / FPS)
            yield observed(times_s, person(np.arange(3), times_s[:, None]), size=(WIDTH, HEIGHT))


@pytest.fixture
def sighted(monkeypatch):
    monkeypatch.setattr(Follower, "observer", Blocks())
