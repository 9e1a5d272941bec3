"""Which video files are one game, as far as their names tell.

A number is taken for that of a part unless it is a date or is marked as a game's. Two games that
share a split do no harm, but one game in both splits does.
"""

import re
from pathlib import Path

from whodunk.io.sheets.cells import name_key

ESPN_ID = re.compile(r"(?<!\d)40\d{7}(?!\d)")
_START, _END = r"(?<![^\W\d_])", r"(?![^\W\d_])"  # of a word, which a digit may touch
_UNIT = "(?:part|pt|half|quarter|qtr|period|set|overtime|ot|disc|cd|cam|camera|clip|segment|seg)"
_ORDINAL = r"(?:\d+(?:st|nd|rd|th)|first|second|third|fourth)"
_COUNT = "(?:one|two|three|four|i{1,3}|iv|[a-d])"
_PART = re.compile(
    rf"{_START}(?:{_ORDINAL}(?: ?{_UNIT})?|{_UNIT} {_COUNT}|(?:{_UNIT} ?|[qhp])\d+"
    rf"|(?<!\d)\d[qh]|\d+ ?of ?\d+|overtime|ot|copy){_END}"
)
_KEPT_NUMBER = (
    rf"{_START}(?:(?:game|match|round|week|day) ?|g)\d+"
    r"|(?<!\d)(?:19|20)\d\d(?:[ .]\d\d?[ .]\d\d?|[01]\d[0-3]\d)(?!\d)"
    r"|(?<!\d)\d\d?[ .]\d\d?[ .](?:19|20)\d\d(?!\d)"
)


def guess_game(path: Path) -> str:
    """The ESPN id in a relative path, or else its words without the numbers of parts."""
    if ids := ESPN_ID.findall(path.as_posix()):
        return ids[-1]
    *folders, stem = (_PART.sub(" ", name_key(part)) for part in (*path.parent.parts, path.stem))
    stem = re.sub(rf"({_KEPT_NUMBER})|\d+", lambda number: number[1] or " ", stem)
    return "-".join(re.findall(r"\w+", " ".join([*folders, stem]))) or "game"
