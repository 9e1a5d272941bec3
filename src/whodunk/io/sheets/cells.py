"""The values in a sheet's cells. A ValueError says what is wrong and what to write."""

import math
import re
import unicodedata

MAX_WITHIN_S = 60
GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_FLAGS = dict.fromkeys(["1", "1.0", "true", "yes", "y"], True) | dict.fromkeys(
    ["0", "0.0", "false", "no", "n"], False
)
_OUTCOMES = (
    _FLAGS
    | dict.fromkeys(["made", "make", "makes", "good", "in", "hit", "score", "scored"], True)
    | dict.fromkeys(["missed", "miss", "misses", "no good", "out", "blocked"], False)
)


def number(text: str, decimal_comma: bool = False) -> float:
    """`decimal_comma` says which mark the sheet uses, and so which could group thousands."""
    plain = re.sub(r"(?<=\d)[\s'](?=\d{3})", "", text).replace("\u2212", "-")
    if "," in plain and "." in plain:
        plain = plain.replace(min(",.", key=plain.rindex), "")
    elif GROUPED.fullmatch(plain) and ("." if decimal_comma else ",") in plain:
        raise ValueError("could be thousands or a decimal. Write it without a thousands mark")
    try:
        value = float(plain.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError("is not a number. Write one such as 12.5")
    return value


def seconds(text: str, decimal_comma: bool = False) -> float:
    if clock := re.fullmatch(r"(?:(\d+):(?=[0-5]?\d:))?(\d+):([0-5]?\d(?:[.,]\d+)?)", text):
        hours, minutes, rest = clock.groups("0")
        return round(3600 * int(hours) + 60 * int(minutes) + float(rest.replace(",", ".")), 6)
    if ":" in text or text.startswith("-"):
        raise ValueError("is not a time. Write seconds from the first frame, or h:mm:ss.s")
    return number(text, decimal_comma)


def lacks_hours(text: str) -> bool:
    """Whether a time has only minutes and seconds, as Excel saves 1:02:03.5."""
    return re.fullmatch(r"[0-5]?\d:[^:]+", text) is not None


def frame_number(text: str, what: str = "frame number") -> int:
    if not re.fullmatch(r"\d+([.,]0{1,2})?", text):
        raise ValueError(f"is not a {what}. Write plain digits, counting from 0")
    return int(re.split("[.,]", text)[0])


def identifier(text: str) -> str:
    if re.fullmatch(r"\d[.,]\d+E\+\d+", text, re.IGNORECASE):
        raise ValueError("has lost digits in a spreadsheet. Format the column as text, and retype")
    if re.fullmatch(r"[1-9]\d{0,2}([.,\s]\d{3}){2,}", text):  # a spreadsheet grouped its digits
        return re.sub(r"\D", "", text)
    return re.sub(r"^(\d+)[.,]0$", r"\1", composed(text))


def composed(text: str) -> str:
    """An accent is one character on Windows, and often two on a Mac."""
    return unicodedata.normalize("NFC", text)


def name_key(text: str) -> str:
    """Equal for names that differ only in case, Unicode form, separators and unseen characters."""
    seen = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", seen).casefold())
    return re.sub(r"[\s_\-\u2010-\u2015]+", " ", folded).strip()


def is_game_id(source: str) -> bool:
    """True for an id or a URL. Anything else is the name of a file."""
    return bool(re.match(r"[0-9]+$|https?://|(www\.)?espn\.com/", source.strip(), re.IGNORECASE))


def split(text: str) -> str:
    if text.casefold() not in _SPLITS:
        raise ValueError("is not a split. Write train or test")
    return _SPLITS[text.casefold()]


def flag(text: str) -> bool:
    if text.casefold() not in _FLAGS:
        raise ValueError("is neither yes nor no. Write 1 or 0")
    return _FLAGS[text.casefold()]


def outcome(text: str) -> float:
    """1 for a shot that was made, and 0 for a miss."""
    if text.casefold() not in _OUTCOMES:
        raise ValueError("is neither made nor missed. Write 1 or 0, or leave it empty")
    return float(_OUTCOMES[text.casefold()])


def jersey(text: str) -> str:
    """Text, since 0 and 00 are different players."""
    plain = identifier(text.lstrip("'#").strip())
    return re.sub(r"^0(?=[1-9]$)", "", plain)


def game_clock(text: str) -> str:
    """A spreadsheet takes 10:32 for a time of day, and saves it as 10:32:00."""
    return re.sub(r"^(\d+:\d\d):00( [AP]M)?$", r"\1", text)


def tolerance(text: str, decimal_comma: bool = False) -> float:
    if (value := seconds(text, decimal_comma)) > MAX_WITHIN_S:
        raise ValueError(f"is over {MAX_WITHIN_S} s. Give a nearer time, and seconds it may be off")
    return value
