import numpy as np
import pytest
from court import FPS, HEIGHT, WIDTH, Court, person
from sightings import observed

from whodunk.io import store


class DetectedCourt(Court):
    def cut(self):
        super().cut()
        self.detect()

    def detect(self):
        for game in "ab":
            path = self.results / f"detections/{game}.h5"
            with store.create(path, "detections", {"detect": {"candidates": 4}}) as file:
                for row, sampled_s in enumerate(self.times(game)):
                    times_s = np.arange(sampled_s[0] - 0.3, sampled_s[-1] + 0.35, 1 / FPS)
                    boxes = person(np.arange(3), times_s[:, None])
                    seen = observed(times_s, boxes, size=(WIDTH, HEIGHT))
                    store.write_record(file.create_group(str(row)), seen)


@pytest.fixture
def court(court):
    detected = DetectedCourt(court.folder)
    detected.detect()
    return detected
