import numpy as np
import pytest
from sightings import observed

from whodunk.apps.annotate.following import follow
from whodunk.core.boxes import iou
from whodunk.vision.tracks import link_tracks

TIMES_S = np.arange(25) / 15


def walker(start_x, speed):
    left = start_x + speed * TIMES_S
    return np.c_[left, 0 * left + 50, left + 40, 0 * left + 150]


def broken_track(colour_change):
    """A runner whose track ends at frame 9, beside a bystander. Another track starts at 10."""
    runner = walker(0, 120)
    is_early = TIMES_S < 0.65
    seen = observed(
        TIMES_S, np.stack([runner, walker(400, 0)], 1), np.c_[is_early, 0 * TIMES_S] * colour_change
    )
    ids = np.where(seen.boxes[..., 0] == 400, 2, 1 - is_early[:, None])
    ids[seen.scores == 0] = -1
    return link_tracks(seen, ids), runner


@pytest.mark.parametrize(("colour_change", "joined"), [(0, True), (100, False)])
def test_a_broken_track_is_joined_to_one_in_the_same_kit(colour_change, joined):
    tracks, runner = broken_track(colour_change)
    assert iou(tracks.boxes[1, 0], runner[0]) == 0
    boxes = follow(tracks, 1.0, TIMES_S)
    assert (iou(boxes[:, 1], runner) > 0.5).all() == joined
    np.testing.assert_allclose(boxes[:, 2], walker(400, 0), atol=0.1)


def test_a_clip_without_people_has_no_boxes():
    tracks, _ = broken_track(0)
    assert follow(tracks[np.zeros(0, int)], 1.0, TIMES_S).shape == (25, 0, 4)
