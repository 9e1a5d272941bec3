"""Columns and files that were meant for whodunk, under a name that it does not read."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

SHEET_SUFFIXES = {"csv", "tsv", "tab", "txt", "xls", "xlsx", "xlsm", "xlsb", "ods", "numbers"}
MOMENT = {"time_s", "frame"}  # either column gives it
_ID = "(id|key|code|name|label|no|nr|num|number|idx|index)?"
_FRAME = f"frames?{_ID}"
_TIME = "(video|event|release|shot|start)?(time|timestamp|timecode|secs?|seconds?)"
# What each column holds, and a pattern of its other names, which are matched without underscores.
OTHER_NAMES = {
    "game": ("the game's name", f"(game|match|fixture){_ID}"),
    "plays": (
        "the game's play-by-play",
        "(plays?|pbp|playbyplay|espn(game)?)(id|url|link|file|path|json)?",
    ),
    "team": ("the one team whose shots to keep", f"team({_ID}|abbr|abbrev|abbreviation)"),
    "action": ("the action", f"action({_ID}|type|class)|(shot|event)type|label|class"),
    "time_s": (
        "seconds from the video's first frame",
        f"({_TIME}|t|release|start|moment)(in)?(s|secs?|seconds?|ms)?|{_FRAME}",
    ),
    "frame": ("the frame's number", _FRAME),
    "play_id": ("ESPN's id of the play", f"(espn)?plays?{_ID}|espnid"),
    "within_s": ("the seconds by which the time may be off", "within(s|secs?|seconds?)?"),
    "visible": (
        "1 for a visible actor and 0 for a hidden one",
        "(is)?(visible|invisible|hidden)|vis|visibility",
    ),
    "kit": ("light or dark", "(kit|shirt|uniform|jersey)?(colou?r|shade)|kits|shirt|uniform"),
    "number": ("the shirt's number", "(jersey|shirt|player|uniform)?(no|nr|num|number)|jersey"),
    "player": ("the player's name", "(player|athlete|full|display|last|sur)?name|athlete"),
    "actor": ("a name for each boxed person", f"(actor|track){_ID}"),
}


def misnamed_columns(known: Collection[str], records: Sequence[Mapping[str, str]]) -> Iterator[str]:
    """A column that is filled in beside the one it resembles is the user's own."""
    filled = dict.fromkeys(tuple(record) for record in records)
    for name in dict.fromkeys(name for row in filled for name in row if name not in known):
        beside = {other for row in filled if name in row for other in row if other in known}
        if beside & MOMENT:
            beside |= MOMENT
        meant = [column for column in known if column not in beside and _resembles(name, column)]
        if meant:
            yield (
                f"the column `{name}` is not read. If it holds {OTHER_NAMES[meant[-1]][0]}, put "
                f"that in `{meant[-1]}`. If it is your own, rename it to `my_{name}`."
            )


def misnamed_files(sheet: Path) -> list[Path]:
    """Such as Boxes.csv, box.csv, boxes.xlsx, boxes.csv.txt and `Season - boxes (1).csv`."""
    found = []
    for path in sorted(sheet.parent.glob("*")):
        stem, *suffixes = path.name.casefold().strip().split(".")
        names = [re.sub(r"([\W\d_]|copy)+$", "", part) for part in stem.split(" - ")]
        if (
            SHEET_SUFFIXES.issuperset(suffixes)
            and any(_is_typo(name, sheet.stem) or f"{name}es" == sheet.stem for name in names)
            and path.is_file()
            and not (sheet.exists() and path.samefile(sheet))
        ):
            found.append(path)
    return found


def _resembles(name: str, column: str) -> bool:
    if column not in OTHER_NAMES:
        return False  # leaving it out is an error already
    typed = name.replace("_", "")
    words = {column.replace("_", ""), column.removesuffix("_s")}
    is_other_name = re.fullmatch(OTHER_NAMES[column][1], typed) is not None
    return is_other_name or any(_is_typo(typed, word) for word in words)


def _is_typo(typed: str, word: str) -> bool:
    """Equal but for one letter after the first, or for two that changed places."""
    slips = [
        pattern
        for at in range(1, len(word) + 1)
        for pattern in (
            f"{word[:at]}.?{word[at:]}",
            f"{word[:at]}.?{word[at + 1 :]}",
            word[:at] + word[at : at + 2][::-1] + word[at + 2 :],
        )
    ]
    return re.fullmatch("|".join(slips), typed) is not None
