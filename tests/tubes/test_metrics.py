import numpy as np
import pandas as pd
import pytest

from whodunk.core.boxes import CORNERS
from whodunk.tubes.metrics import Detection, average_precision, msero
from whodunk.tubes.overlaps import true_tubes
from whodunk.tubes.tube import Tubes


@pytest.mark.parametrize(
    ("detections", "truths", "expected"),
    [
        ([], 1, 0),
        ([("a", 3, [0.6]), ("b", 2, []), ("c", 1, [0.5])], 2, (1 + 2 / 3) / 2),
        ([("a", 3, [0.1]), ("b", 2, [0.9]), ("c", 1, [0.9])], 3, 4 / 9),  # the envelope
        ([("a", 2, [0.9]), ("a", 1, [0.9])], 2, 0.5),  # a true tube is matched once
        ([("a", 2, [0.9, 0.6]), ("a", 1, [0.8, 0.7])], 2, 1),
        ([("a", 1, [0.9]), ("b", 1, [])], 1, 0.5),  # a tie, in either order
        ([("b", 1, []), ("a", 1, [0.9])], 1, 0.5),
    ],
)
def test_average_precision(detections, truths, expected):
    found = [Detection(video, score, np.array(fits)) for video, score, fits in detections]
    assert average_precision(found, truths, 0.5) == pytest.approx(expected)


def test_msero():
    values = [np.array([0.9, 0.5]), np.array([0.2, 0.7])]
    assert msero(values, [np.array([0.1, 0.8])] * 2) == pytest.approx(0.4**2 / 2)


def as_tubes(rows, key):
    _, index = np.unique(rows[key], return_inverse=True)
    boxes = np.full((index.max() + 1, rows.frame.max() + 1, 4), np.nan)
    boxes[index, rows.frame] = rows[CORNERS]
    return Tubes(boxes)


def test_peng_and_schmids_published_figures(real_data):
    folder = real_data / "ucf-sports" / "map-check"
    truths = pd.read_csv(folder / "truth.csv").groupby(["action", "video"])
    truth = {key: as_tubes(rows, "actor") for key, rows in truths}
    detections = {action: [] for action, _ in truth}
    for key, rows in pd.read_csv(folder / "detections.csv").groupby(["action", "video"]):
        tubes = as_tubes(rows, "tube")
        fits = tubes.iou(truth[key]) if key in truth else np.empty((len(tubes), 0))
        for score, fit in zip(rows.groupby("tube").score.first(), fits, strict=True):
            detections[key[0]].append(Detection(key[1], score, fit))

    def mean_ap(threshold):
        counts = {a: sum(len(t) for key, t in truth.items() if key[0] == a) for a in detections}
        each = [average_precision(detections[a], counts[a], threshold) for a in detections]
        return round(100 * np.mean(each), 2)

    assert [mean_ap(t) for t in (0.2, 0.5, 0.6, 0.7, 0.75)] == [95.12, 95.12, 90.34, 73.70, 47.33]


def test_truth_is_interpolated_between_near_moments_only():
    rows = [(0, 0, True), (1, 8, True), (3, 50, True), (4, 0, False)]
    boxes = pd.DataFrame(rows, columns=["time_s", "x1", "visible"])
    boxes = boxes.assign(y1=0, x2=boxes.x1 + 10, y2=10, actor="0")
    tubes, annotated = true_tubes(boxes, np.arange(10) / 2)
    nan = np.nan
    np.testing.assert_array_equal(tubes.boxes[0, :, 0], [0, 4, 8, nan, nan, nan, 50, nan, nan, nan])
    assert np.flatnonzero(annotated).tolist() == [0, 1, 2, 6, 8]


def test_a_bootstrap_draw_scores_as_its_copies_would():
    random = np.random.default_rng(0)
    found = [Detection(str(n), n // 2, random.random(min(n % 3, 1))) for n in range(9)]
    copies = random.integers(0, 3, (9, 20))
    ours = average_precision(found, np.full(20, 7), 0.3, {str(n): copies[n] for n in range(9)})
    for draw, counts in enumerate(copies.T):
        each = [
            one._replace(video=f"{one.video}/{copy}")
            for one, count in zip(found, counts, strict=True)
            for copy in range(count)
        ]
        assert ours[draw] == pytest.approx(average_precision(each, 7, 0.3))
