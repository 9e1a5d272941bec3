"""What an analyst's codes and labels say of a shot. Every team words them in its own way."""

import re
from collections.abc import Sequence
from typing import Any

from whodunk.io.sheets import cells

Label = tuple[str, str]  # its group, which may be empty, and its text

_POINTS = r"[ -]?(?:p(?:oin)?t(?:er)?s?|p[am]?|fg[am]?)\b"
_CLASSES = {
    "free-throw": r"\bfree[ -]?throws?\b|\bft[am]?\b|^[+-]1$",
    "dunk": r"\bdunk(?:s|ed)?\b",
    "layup": r"\blay[ -]?(?:ups?|in)\b|\bfinger roll|\btip[ -]in\b",
    "three-point": rf"\b(?:3|three){_POINTS}|\bfg3[am]?\b|^[+-]3$|^((made|miss(ed)?) )?threes?$"
    r"|^(made|make|miss(ed)?) 3$|^3 (made|make|miss(ed)?)$",
    # To an analyst, "2pt" may be a layup too, and a "jumper" a three.
    "two-point": r"^two-point$|\bmid[ -]?range|\bhook\b|\bfloater\b",
}
_ANY_SHOT = (
    rf"\bshots?\b|\bjumper\b|\bfg[am]?\b|\b(?:2|two){_POINTS}|^[+-]2$|^(made|make|miss(ed)?) 2$"
)
_NO_SHOT = r"shot ?clock|\bno shot\b|\bassist"
_OUTCOMES = {
    1.0: r"\b(?:made|makes?|scored)\b|^\+[123]$|\b(?:[23] ?(?:p|pt|fg)|ft|fg3?)m\b",
    0.0: r"\bmiss(?:ed|es)?\b|\bblocked\b|^-[123]$",
}
_GROUPS = {
    "player": r"player(name)?s?|shooter|athlete|name",
    "number": r"(player|jersey|shirt)?(number|no)|jersey",
    "team": r"team(name)?",
    "period": r"period|quarter|half",
    "clock": r"(game)?clock",
    "made": r"(shot)?(outcome|result)|made",
}
_NUMBERED = re.compile(r"#?(\d{1,2})[.:]? +(?:- +)?([^\W\d].*)")  # as in "#30 Curry"


def is_shot(code: str, labels: Sequence[Label]) -> bool:
    return any(_says("|".join([_ANY_SHOT, *_CLASSES.values()]), code, labels))


def describe(code: str, labels: Sequence[Label]) -> dict[str, Any]:
    """Cells for events.csv. What is not said, or is said in two ways, is left out."""
    said: dict[str, set[Any]] = {name: set() for name in ("action", *_GROUPS)}
    said["action"] = {name for name, words in _CLASSES.items() if _says(words, code, labels)}
    said["made"] = {made for made, words in _OUTCOMES.items() if _says(words, code, labels)}
    for group, text in labels:
        if (column := _column(group)) == "made":
            said[column] |= _outcome(text)
        elif column:
            said[column].add(text)
    if not said["player"] and _NUMBERED.fullmatch(code) and not is_shot(code, []):
        said["player"] = {code}  # a row for each player
    row = {name: values.pop() for name, values in said.items() if len(values) == 1}
    if numbered := _NUMBERED.fullmatch(row.get("player", "")):
        row = {"number": numbered[1]} | row | {"player": numbered[2]}
    return row


def _says(pattern: str, code: str, labels: Sequence[Label]) -> list[str]:
    """The texts that match, other than names: a player may be called Hook or Dunk."""
    texts = [code, *(text for group, text in labels if _column(group) in ("", "made"))]
    plain = (text.casefold().replace("_", " ").replace("\u2212", "-") for text in texts)
    return [text for text in plain if re.search(pattern, text) and not re.search(_NO_SHOT, text)]


def _column(group: str) -> str:
    key = re.sub(r"[\W_\d]", "", group.casefold())
    return next((name for name, words in _GROUPS.items() if re.fullmatch(words, key)), "")


def _outcome(text: str) -> set[float]:
    try:
        return {cells.outcome(text)}
    except ValueError:
        return set()
