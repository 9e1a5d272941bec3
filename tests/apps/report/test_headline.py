"""The sentences that a run ends with."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from reported import BEST, PMIL, applied, report, studied, tube_table

from whodunk.apps.report.accuracy import Accuracy
from whodunk.apps.report.headline import (
    accuracy_sentence,
    headline,
    plays_sentence,
    tubes_sentence,
)


def test_the_headline_follows_the_latest_page_and_needs_no_torch(court):
    assert headline(court.results) == ""
    court.box(("a", 0, 1), ("b", 0, 1), ("a", 1, 1))
    report(court.results, studied(court))
    assert headline(court.results).startswith(
        "The best model (purely weak) finds the shooter in 50%"
    )
    report(court.results, applied(court), sport="generic")  # the old scores still lie there
    said = (
        "The report shows 4 events in 2 games (1 made, 1 missed, 2 unknown), "
        "and 1 play without a clip."
    )
    assert headline(court.results) == said
    check = "import sys, whodunk.apps.report.headline; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True)


@pytest.mark.parametrize(
    ("semi", "margin"), [(0.871, "11 points above"), (0.758, "level with"), (0.75, "1 point below")]
)
def test_the_margin_is_over_the_strongest_baseline(semi, margin):
    runs = [("random", 0, 0.1), ("untrained", 0, 0.762), ("detector's ceiling", 0, 0.96)]
    runs += [("weak", 0, 0.7), ("semi", 1, 0.99), ("semi", 5, semi), ("no_background", 5, 0.99)]
    runs += [("my method", 0, 0.9)]
    runs = pd.DataFrame(runs, columns=["model", "level", "accuracy"]).assign(setting="inductive")
    accuracy = Accuracy(runs, "inductive", 45)
    assert accuracy.ranking.title.tolist()[:2] == ["the detector's ceiling", "my method"]
    assert accuracy_sentence(accuracy, "shooter") == (
        f"The best model (semi-supervised) finds the shooter in {semi:.0%} of the frames of 45 "
        f"test clips, {margin} the strongest baseline (the untrained start, 76%)."
    )


def test_without_test_boxes_the_withheld_training_clips_are_counted(court):
    results = studied(court, unboxed=["test"])
    boxed = pd.DataFrame({"clip": range(16), "split": "train", "iou": 1.0})
    accuracy = Accuracy.read(results.runs, results.plan, boxed)
    assert "of 6 withheld training clips" in accuracy_sentence(accuracy, "actor")  # 5 a class drawn


@pytest.mark.parametrize(
    ("statuses", "said"),
    [
        (["kept", "kept"], "Found 2 shots in 1 game (1 made, 1 missed)."),
        (["dropped"] * 3, "No play of 3 has a clip; the report's list of plays says why."),
        ([], "No shot was found."),
    ],
)
def test_found_shots_are_counted(statuses, said):
    plays = pd.DataFrame({"status": statuses, "made": [1, 0, 1][: len(statuses)]})
    assert plays_sentence(plays.assign(game="a", source="found"), "shot") == said


def test_neither_the_oracle_nor_the_paper_is_a_tube_baseline():
    assert tubes_sentence(tube_table()) == (
        f"The best tube model ({BEST}) has a video-mAP@0.2 of 71% on 28 test videos, "
        "11 points above the strongest baseline of 60% (PMIL with the first proposal)."
    )
    frame = tube_table().frame
    ranges = pd.concat({"": frame, "low": frame - 9}, axis=1).swaplevel(axis=1)
    assert tubes_sentence(replace(tube_table(), frame=ranges)) == tubes_sentence(tube_table())
    unboxed = tube_table([np.nan] * 4 + [67])
    assert f"({PMIL}) names the action in 75% of 30 test videos" in tubes_sentence(unboxed)
    untested = replace(unboxed, frame=unboxed.frame.assign(accuracy=np.nan))
    assert "no test video" in tubes_sentence(untested)
