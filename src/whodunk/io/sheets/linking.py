"""From the names that a sheet gives to files, videos and games."""

import os
import re
import unicodedata
from collections import Counter
from pathlib import Path, PureWindowsPath

import pandas as pd

from whodunk.errors import UserError
from whodunk.io.files import safe_name
from whodunk.io.sheets.cells import composed, is_game_id, name_key


def resolve(folder: Path, name: str) -> str:
    """The absolute path of a file that a sheet names, also when typed on Windows or a Mac."""
    path = folder / os.path.expanduser(name)
    try:
        if not os.path.exists(path):
            found = folder
            for part in Path(os.path.expanduser(name.replace("\\", "/"))).parts:
                spelt = (found / unicodedata.normalize(form, part) for form in ("NFC", "NFD"))
                found = next(filter(os.path.exists, spelt), found / part)
            path = found if os.path.exists(found) else path
        return os.path.realpath(path)
    except UnicodeEncodeError:
        raise UserError(
            f"This locale cannot spell the file name {name}. Run with PYTHONUTF8=1."
        ) from None


def complete_videos(videos: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """Rows of one game may leave its `plays` and `team` to another row."""
    plays = [
        source if not source or is_game_id(source) else resolve(folder, source)
        for source in videos.plays
    ]
    names = [row.game or row.plays or row.video for row in videos.itertuples()]
    first = {name_key(name): name for name in reversed(names)}
    short = _short_names(list(first.values()), {name_key(game) for game in videos.game})
    videos = videos.assign(
        path=[resolve(folder, name) for name in videos.video],
        game=[short[first[name_key(name)]] for name in names],
        plays=plays,
    ).astype({"path": str, "game": str, "plays": str})
    for column in ("plays", "team"):
        given = videos[column].where(videos[column] != "")
        videos[column] = given.fillna(given.groupby(videos.game).transform("first")).fillna("")
    return videos


def _short_names(names: list[str], given: set[str]) -> dict[str, str]:
    """A game without a given name has its file's stem, unless another game would have that too."""

    def stem(name: str) -> str:
        if name_key(name) in given or is_game_id(name):
            return safe_name(name)
        own = PureWindowsPath(name).stem  # which takes either slash
        words = re.sub(r"[^A-Za-z0-9_-]+", "-", own).strip("-_")
        return safe_name(words if own.isascii() and words else own)

    counts = Counter(stem(name).casefold() for name in names)
    return {
        name: stem(name) if counts[stem(name).casefold()] == 1 else safe_name(name)
        for name in names
    }


def link_videos(rows: pd.DataFrame, videos: pd.DataFrame, folder: Path) -> pd.DataFrame:
    """Two spellings of one path are one video. An unlisted video gets the game ""."""
    listed = dict(zip(videos.path, videos.video, strict=True))
    by_name = {composed(name): name for name in videos.video}  # for files that are not there
    spelt = {
        name: listed.get(resolve(folder, name)) or by_name.get(composed(name), name)
        for name in set(rows.video)
    }
    video = rows.video.map(spelt).astype(str)
    games = dict(zip(videos.video, videos.game, strict=True))
    return rows.assign(video=video, game=video.map(lambda name: games.get(name, "")).astype(str))
