import pytest
from basketball.plays.replies import play

from whodunk.basketball.plays.classify import classify
from whodunk.basketball.plays.game import Shot

STEP_BACK = "Step Back Jump Shot"
DEFAULT = "No Shot (Default Shot)"
NOWHERE = (-214748340, -214748365)


@pytest.mark.parametrize(
    ("kind", "text", "fields", "action"),
    [
        ("Free Throw - Technical", "makes technical free throw", {"scoreValue": 0}, "free-throw"),
        ("MadeFreeThrow", "missed Free Throw.", {"scoreValue": 1}, "free-throw"),
        ("Alley Oop Dunk Shot", "makes two point shot", {}, "dunk"),
        ("DunkShot", "made Dunk.", {}, "dunk"),
        ("Tip Dunk Shot", "makes tip shot", {}, "dunk"),
        ("Tip Shot", "makes tip shot", {}, "layup"),
        ("TipShot", "made Two Point Tip Shot.", {}, "layup"),
        ("LayUpShot", "missed Layup.", {}, "layup"),
        ("Driving Finger Roll Layup", "makes two point shot", {}, "layup"),
        ("Layup Shot", "A blocks B 's shot", {}, "layup"),
        ("Driving Hook Shot", "misses shot", {"at": NOWHERE}, "two-point"),
        ("Jump Shot", "Jo Dunk misses 12-foot jumper", {}, "two-point"),
        ("Jump Shot", "Javon Freeman-Liberty misses shot", {"pointsAttempted": 3}, "three-point"),
        ("JumpShot", "missed Jumper.", {"scoreValue": 3}, "three-point"),
        (STEP_BACK, "misses shot", {"at": (4, 16), "pointsAttempted": 2}, "two-point"),
        (STEP_BACK, "misses 26-foot step back jumpshot", {"at": (4, 16)}, "three-point"),
        (STEP_BACK, "misses 23-foot step back jumpshot", {"at": (48, 1)}, "three-point"),
        (STEP_BACK, "misses 23-foot step back jumpshot", {"at": (25, 22)}, "two-point"),
        (STEP_BACK, "misses 25-foot  ", {"at": (25, -8)}, "three-point"),
        (STEP_BACK, "misses 12-foot step back jumpshot", {"at": (50, -5)}, "two-point"),
        ("Jump Shot", "misses 23-foot jumper", {"at": (25, 24)}, "two-point"),
        ("Jump Shot", "misses three point jumper", {"at": NOWHERE}, "three-point"),
        ("", "makes free throw 1 of 2", {}, "free-throw"),
        ("", "makes driving layup", {}, "layup"),
        ("", "misses 26-foot step back jumpshot", {}, "three-point"),
        (DEFAULT, "makes shot", {"scoreValue": 3}, "three-point"),
        (DEFAULT, "Al One makes dunk", {"scoreValue": 2}, "dunk"),
        ("Heave Jump Shot", "makes shot", {"scoreValue": 3, "scoringPlay": True}, "three-point"),
        ("Jump Shot", "Jo Heave misses three point jumper", {}, "three-point"),
    ],
)
def test_shots_that_the_data_settles(kind, text, fields, action):
    shot = Shot.model_validate(play(kind=kind, text=text, **fields))
    assert classify(shot, "nba") == (action, "")


@pytest.mark.parametrize(
    ("kind", "text", "fields", "doubt"),
    [
        (STEP_BACK, "misses 23-foot step back jumpshot", {"at": (25, 24)}, "line"),
        (STEP_BACK, "misses 23-foot step back jumpshot", {"at": NOWHERE}, "line"),
        (STEP_BACK, "misses step back jumpshot", {"at": NOWHERE}, "no worth or position"),
        (STEP_BACK, "misses two point shot", {"at": (25, 30)}, "disagree"),
        ("Layup Shot", "makes layup", {"pointsAttempted": 3}, "worth 3"),
        ("Jump Shot", "makes three point jumper", {"scoreValue": 2}, "worth 2"),
        ("Not Available", "makes two point shot", {"scoreValue": 2}, "no play type"),
        ("", "Jo Dunk misses two point shot", {}, "no play type"),
        (DEFAULT, "makes 1-foot shot", {"scoreValue": 2, "at": (25, 1)}, "no play type"),
        (DEFAULT, "misses shot", {"pointsAttempted": 0, "at": (25, 79)}, "no play type"),
        ("Not Available", "misses shot", {"at": (25, 30)}, "no play type"),
        ("Field Goal", "makes shot", {"scoreValue": 2}, "no play type"),
        ("Heave Jump Shot", "misses shot", {"pointsAttempted": 3}, "heave"),
        ("", "Bo Two misses heave jump shot", {"at": (21, 62)}, "heave"),
    ],
)
def test_shots_that_it_does_not(kind, text, fields, doubt):
    shot = Shot.model_validate(play(kind=kind, text=text, **fields))
    assert doubt in classify(shot, "nba").doubt


def test_the_line_is_nearer_outside_the_nba():
    shot = Shot.model_validate(play(kind=STEP_BACK, at=(25, 23)))
    assert classify(shot, "nba").action == "two-point"
    assert classify(shot, "wnba") == ("three-point", "")
