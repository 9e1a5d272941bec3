"""Fetching a finished game once, and keeping ESPN's reply as it came."""

import logging
from pathlib import Path

from whodunk.basketball.plays.client import NotFound, download
from whodunk.basketball.plays.parse import parse_game
from whodunk.basketball.plays.settings import PlaysSettings
from whodunk.basketball.plays.source import GameId, parse_game_id
from whodunk.errors import UserError
from whodunk.io.files import atomic

log = logging.getLogger(__name__)


class _Unfinished(UserError):
    """The game is not over, which no other address will change."""


def saved_reply(source: str, settings: PlaysSettings) -> Path:
    """Where the reply for an id or URL lies once it is fetched."""
    return settings.saved.expanduser() / f"{parse_game_id(source).id}.reply"


def fetch_game(source: str, settings: PlaysSettings, refresh: bool = False) -> Path:
    """The saved reply for an id or URL, fetched only if there is none or `refresh` is set."""
    game = parse_game_id(source)
    path = saved_reply(source, settings)
    if refresh or not path.exists():
        reply = _find_in_any_league(game, settings)
        with atomic(path) as draft:
            draft.write_bytes(reply)
        log.info("saved game %s as %s", game.id, path)
    return path


def _find_in_any_league(game: GameId, settings: PlaysSettings) -> bytes:
    for league in game.leagues:
        try:
            return _first_whole_reply(game.id, league, settings)
        except NotFound as fault:
            log.info("%s", fault)
    raise UserError(
        f"ESPN has no basketball game {game.id} (HTTP 404). "
        "Check the id in the game's URL, or find it with `whodunk games`."
    )


def _first_whole_reply(game_id: str, league: str, settings: PlaysSettings) -> bytes:
    summary, *fallbacks = (
        f"{settings.api_url}/apis/site/v2/sports/basketball/{league}/summary?event={game_id}",
        f"{settings.cdn_url}/core/{league}/playbyplay?xhr=1&gameId={game_id}",
        f"{settings.page_url}/{league}/game/_/gameId/{game_id}",
    )
    faults = []
    for url in (summary, *fallbacks):
        try:
            reply = download(url, settings)
            _require_whole(reply, game_id, url)
        except UserError as fault:
            if isinstance(fault, _Unfinished) or (isinstance(fault, NotFound) and url == summary):
                raise
            faults.append(f"\n  {fault}")
        else:
            return reply
    raise UserError(
        f"Could not fetch game {game_id}:{''.join(faults)}\n"
        "Try again later, or save the game's page in a browser and give that file instead."
    )


def _require_whole(reply: bytes, game_id: str, url: str) -> None:
    game = parse_game(reply, url)
    if game.competition is None or game.id != game_id:
        raise UserError(f"{url}: the reply is not about game {game_id}.")
    if not game.competition.final:
        raise _Unfinished(
            f"Game {game_id} is not over ({game.competition.status or 'no status'}), "
            "so nothing was saved. Fetch it once it is final."
        )
    if not game.shots or not game.reaches_the_end:
        raise UserError(f"{url}: the plays stop before the end of the game.")
