"""roster.csv, which turns a kit and a number into the names of a team and a player."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from whodunk.errors import UserError, raise_together
from whodunk.io.files import safe_name
from whodunk.io.sheets import cells
from whodunk.io.sheets.columns import ID, TEXT, Column, read_sheet
from whodunk.io.sheets.near_misses import misnamed_files

FILE = "roster.csv"
OTHER_KIT = {"light": "dark", "dark": "light"}


def _kit(text: str) -> str:
    key = text.casefold()
    kit = {"white": "light", "lighter": "light", "black": "dark", "darker": "dark"}.get(key, key)
    if kit not in OTHER_KIT:
        raise ValueError("is not a kit. Write light or dark, for the lighter or the darker shirts")
    return kit


def _number(text: str) -> str:
    number = re.sub(r"^(\d+)[.,]0+$", r"\1", cells.jersey(text))
    if not re.fullmatch(r"\d\d?", number):
        raise ValueError("is not a shirt's number. Write one from 0 to 99, or 00, on each row")
    return number if number == "00" else str(int(number))


COLUMNS = {
    "team": Column(cells.composed),
    "kit": Column(_kit, default=""),
    "number": Column(_number, default=""),
    "player": TEXT,
    "game": ID,
}


@dataclass(frozen=True)
class Lineup:
    """The teams that may be in one game. An empty `kit` or `number` is an unknown one."""

    kits: dict[str, str]  # by team, and "" where the roster does not settle it
    players: dict[str, dict[str, str]]  # by team and number, and "" where two share one

    def numbers(self, kit: str) -> set[str]:
        """Those that a player in this kit may have. Empty if he may be of an unlisted team."""
        lists = [self.players[team] for team in self._teams(kit)]
        return set().union(*lists) if all(lists) else set()

    def names(self, kit: str, number: str) -> tuple[str, str]:
        """The team and the player. Each is empty unless only one fits."""
        teams = self._teams(kit)
        if len(teams) == 2 == len(self.kits) and self.numbers(kit):
            teams = [team for team in teams if number in self.players[team]]
        if len(teams) != 1:
            return "", ""
        return teams[0], self.players[teams[0]].get(number, "")

    def named(self, event: Mapping[str, Any]) -> dict[str, Any]:
        """An event with the names that its kit, or its team, and its number have here."""
        team, number = event.get("team", ""), event.get("number", "")
        if team in ("", *OTHER_KIT):
            team = self.names(team, number)[0] or team
        team = {cells.name_key(name): name for name in self.kits}.get(cells.name_key(team), team)
        player = event.get("player") or self.players.get(team, {}).get(number, "")
        return {**event, "team": team, "player": player}

    def _teams(self, kit: str) -> list[str]:
        if kit and (wearing := [team for team, worn in self.kits.items() if worn == kit]):
            return wearing
        return list(self.kits) if len(self.kits) == 2 else []


@dataclass(frozen=True)
class Roster:
    rows: pd.DataFrame  # row, and COLUMNS. A row with no game holds for every game.

    def lineup(self, *names: str) -> Lineup:
        """Of the game with any of these names. Its own rows, if any, say who plays, and win."""
        keys, rows = {cells.name_key(name) for name in names} - {""}, self.rows
        games = [g for g in set(rows.game) if cells.name_key(g) in keys or safe_name(g) in names]
        own, general = rows[rows.game.isin(games)], rows[rows.game == ""]
        kits, players = {}, {}
        for team in dict.fromkeys(own.team if len(own) else general.team):
            mine = [part[part.team == team] for part in (general, own)]
            worn = [_only(part.kit) for part in mine if any(part.kit)]
            kits[team] = worn[-1] if worn else ""
            players[team] = {
                str(number): _only(shirts.player)
                for part in mine
                for number, shirts in part[part.number != ""].groupby("number")
            }
        if len(kits) == 2:
            for team, rival in zip(kits, reversed(kits), strict=True):
                kits[team] = kits[team] or OTHER_KIT.get(kits[rival], "")
        return Lineup(kits, players)

    def video_lineup(self, path: str | Path) -> Lineup:
        """Outside a project, `game` names a video's file, with or without its folder and ending."""
        return self.lineup(str(path), Path(path).name, Path(path).stem)


def read_roster(path: str | Path) -> Roster:
    if not os.path.lexists(path := Path(path).expanduser()):
        raise UserError(f"The roster {path} does not exist. Check its name and folder.")
    problems: list[str] = []
    rows = read_sheet(path, problems, COLUMNS)
    raise_together(problems)
    if any(rows.player) and not any(rows.number):
        raise UserError(f"{path} has players but no numbers. Put those in a column named `number`.")
    if not any(rows.kit) and not any(rows.number):
        raise UserError(f"{path} has no `kit` and no `number`. Add a row for each team or player.")
    return Roster(rows.assign(team=first_spellings(rows.team), player=first_spellings(rows.player)))


def first_spellings(names: pd.Series) -> pd.Series:
    """Each name as it is first spelt, where they differ only in case, separators and full stops."""
    keys = names.map(lambda name: cells.name_key(name.replace(".", "")))
    return names.groupby(keys).transform("first")


def project_roster(folder: Path, games: list[str]) -> Roster | None:
    """The roster beside a project's sheets, if it has one. `games` are those of `Sheets`."""
    if not os.path.lexists(path := folder / FILE):
        if others := misnamed_files(path):
            raise UserError(f"{others[0]} is not read. Save it as {FILE}, in 'CSV UTF-8'.")
        return None
    roster, keys = read_roster(path), {"", *map(cells.name_key, games)}
    raise_together(
        [
            f"{path}, row {row.row}: no video is of the game {row.game}. Spell it as in videos.csv."
            for row in roster.rows.drop_duplicates("game").itertuples()
            if cells.name_key(row.game) not in keys and safe_name(row.game) not in games
        ]
    )
    return roster


def _only(values: pd.Series) -> str:
    given = set(values) - {""}
    return given.pop() if len(given) == 1 else ""
