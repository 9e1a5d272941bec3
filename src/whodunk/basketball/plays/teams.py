"""Finding a team by any of the names that people know it by."""

from collections.abc import Sequence

from whodunk.basketball.plays.game import Team
from whodunk.errors import UserError

# The leagues' own abbreviations, where ESPN's differ.
ESPN_ABBREVIATIONS = {
    "gsw": "gs", "nyk": "ny", "sas": "sa", "nop": "no", "uta": "utah", "was": "wsh",
    "pho": "phx", "brk": "bkn", "cho": "cha",
    "gsv": "gs", "nyl": "ny", "lva": "lv", "las": "la",
}  # fmt: skip


def find_team(wanted: str, teams: Sequence[Team], where: str) -> Team:
    """The one team with this abbreviation, ESPN id, city, nickname or full name."""
    key = " ".join(wanted.casefold().split())
    for spelling in (key, ESPN_ABBREVIATIONS.get(key)):
        found = [team for team in teams if spelling in _names(team)]
        if len(found) == 1:
            return found[0]
        if found:
            raise UserError(f"{wanted!r} fits several teams in {where}. Use one of {_list(found)}.")
    raise UserError(f"There is no team {wanted!r} in {where}. Use one of {_list(teams)}.")


def _names(team: Team) -> set[str]:
    names = (team.id, team.abbreviation, team.full_name, team.short_name, team.name, team.location)
    espn = ESPN_ABBREVIATIONS.get(team.abbreviation.casefold())
    return {name.casefold() for name in (*names, espn) if name}


def _list(teams: Sequence[Team]) -> str:
    most = 30
    names = [team.abbreviation for team in teams]
    return ", ".join(names[:most]) + (", ..." if len(names) > most else "")
