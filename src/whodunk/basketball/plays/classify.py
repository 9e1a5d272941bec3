"""The class of a shot, from the most reliable evidence that its row has."""

import math
import re
from typing import NamedTuple

from whodunk.basketball.plays.game import SHOT_VERB, Shot

BASKET_FT = (25, 0)
# Distance of the three-point line from the basket: on the arc, and in the corners.
NBA_LINE_FT = (23.75, 22.0)
OTHER_LINE_FT = (22.15, 21.65)
# Positions are whole feet, so within this of the line a shot can be on either side of it.
MARGIN_FT = 0.75
# The NBA's "(3 PTS)" is a player's total so far.
SAYS_THREE = re.compile(r"\b(three|3)[ -](point|pt(?!s))", re.IGNORECASE)
# Neither a layup nor a dunk. ESPN's placeholders, such as "Not Available", name no kind of shot.
JUMP_SHOT = re.compile(r"jump|hook|float|fade|pull|step ?back|bank|heave", re.IGNORECASE)
HEAVE = "a heave, which is no attempt"


class Label(NamedTuple):
    """`doubt` says why `action` is only a guess, and is empty when the data settles it."""

    action: str
    doubt: str = ""


def classify(shot: Shot, league: str) -> Label:
    """Label a shot as free-throw, layup, dunk, two-point or three-point."""
    typed = bool(_style(shot.kind) or JUMP_SHOT.search(shot.kind))
    points = _stated_points(shot)
    # The shooter's name is left out, since it can be Dunk or Tip.
    described = SHOT_VERB.split(shot.text)[-1]
    if not shot.made and re.search(r"\bheave\b", f"{shot.kind} {described}", re.IGNORECASE):
        return Label("three-point", HEAVE)
    style = _style(shot.kind if typed else described)
    if style:
        expected = 1 if style == "free-throw" else 2
        if points in (None, expected):
            return Label(style)
        return Label(style, f"logged as a {style} but worth {points}")
    if points == 1:
        return Label("free-throw", f"logged as {shot.kind} but worth 1" if typed else "")
    if points == 2 and SAYS_THREE.search(shot.text):
        return Label("two-point", "described as a three but worth 2")
    label = Label("three-point" if points == 3 else "two-point")
    if points is None:
        label = _by_range(shot, league)
    # Without a type, "two point shot" is also how layups and dunks read, and a position alone
    # may be a placeholder too.
    from_range = points == 3 or SAYS_THREE.search(shot.text) or JUMP_SHOT.search(described)
    if typed or (label.action == "three-point" and from_range):
        return label
    return Label(label.action, "no play type")


def _stated_points(shot: Shot) -> int | None:
    # `score_value` is 0 on NBA misses and old free throws, and otherwise the attempt's worth.
    stated = (shot.points_attempted, shot.score_value)
    return next((points for points in stated if points in (1, 2, 3)), None)


def _style(words: str) -> str | None:
    """Dunks come before layups, so that a tip dunk is a dunk and any other tip a layup."""
    for style, pattern in (
        ("free-throw", r"free ?throw"),
        ("dunk", r"\bdunk"),
        ("layup", r"\blay[ -]?up|finger roll|\btip(?: ?shot|[ -]in|\b)"),
    ):
        if re.search(pattern, words, re.IGNORECASE):
            return style
    return None


def _by_range(shot: Shot, league: str) -> Label:
    """Two or three, for a shot whose worth is not stated."""
    beyond_ft = _beyond_the_line_ft(shot, league)
    # ESPN leaves "three point" out of some threes, but never out of a plain jumper's text.
    says_two = bool(re.search(r"\btwo[ -]point|\bjumper\b", shot.text, re.IGNORECASE))
    if SAYS_THREE.search(shot.text):
        return Label("three-point")
    if beyond_ft is None:
        close_by_nature = "Hook" in shot.kind or "Floating" in shot.kind
        return Label("two-point", "" if says_two or close_by_nature else "no worth or position")
    if abs(beyond_ft) < MARGIN_FT and says_two:
        return Label("two-point")
    action = "three-point" if beyond_ft >= 0 else "two-point"
    if abs(beyond_ft) < MARGIN_FT:
        return Label(action, "at the three-point line")
    if beyond_ft > 0 and says_two:
        return Label(action, "position and text disagree")
    return Label(action)


def _beyond_the_line_ft(shot: Shot, league: str) -> float | None:
    arc_ft, corner_ft = NBA_LINE_FT if league in ("nba", "") else OTHER_LINE_FT
    x, y = shot.x_ft, shot.y_ft
    written = re.search(r"\b(\d{1,2})-foot", shot.text)
    # "No position" has been written as a huge negative number, (25, -8) and (50, -5).
    if x is not None and y is not None and 0 <= x <= 50 and -5 < y < 90 and (x, y) != BASKET_FT:
        across, out = x - BASKET_FT[0], y - BASKET_FT[1]
        return max(math.hypot(across, out) - arc_ft, abs(across) - corner_ft)
    if written is None:
        return None
    # A distance alone cannot tell a corner three from a long two.
    distance_ft = float(written[1])
    return distance_ft - min(max(distance_ft, corner_ft), arc_ft)
