"""ESPN's game ids, alone or inside a URL."""

import re
from typing import NamedTuple

from whodunk.errors import UserError

LEAGUES = ("nba", "wnba", "mens-college-basketball", "womens-college-basketball")


class GameId(NamedTuple):
    """ESPN's ids are unique over all leagues, and `leagues` are those that this one may be in."""

    id: str
    leagues: tuple[str, ...]


def parse_game_id(source: str) -> GameId:
    if re.fullmatch(r"[01]0[0-9]{8}", source.strip()):
        raise UserError(
            f"{source} is an id of the NBA or the WNBA, whose logs whodunk does not fetch. "
            "Save that log and give the file, or give ESPN's id."
        )
    if re.fullmatch(r"[0-9]{1,20}", source.strip()):
        return GameId(source.strip(), LEAGUES)
    game = re.search(r"\b(?:gameId|event)[=/]([0-9]{1,20})\b", source, re.IGNORECASE)
    league = re.search(rf"/({'|'.join(LEAGUES)})/", source.lower())
    if game is None or league is None:
        raise UserError(
            f"{source} does not name an NBA, WNBA or college basketball game. "
            "Give the game id, or a URL like https://www.espn.com/nba/game/_/gameId/401585607."
        )
    return GameId(game[1], (league[1],))
