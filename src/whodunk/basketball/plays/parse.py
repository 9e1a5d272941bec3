"""From the bytes of an ESPN reply to a checked Game, without the network."""

import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from whodunk.basketball.plays.game import Game
from whodunk.basketball.plays.page import summary_from_page
from whodunk.errors import UserError

MAX_REPLY_BYTES = 20_000_000
REMEDY = "Give the game id, or save ESPN's summary or game page again."


def read_game(path: Path) -> Game:
    """Read a saved summary, CDN reply, game page or list of plays."""
    try:
        with path.open("rb") as file:
            reply = file.read(MAX_REPLY_BYTES + 1)
    except OSError as error:
        raise UserError(
            f"Cannot read {path}: {error.strerror}. Give a saved ESPN reply, a game id or its URL."
        ) from None
    return parse_game(reply, str(path))


def parse_game(reply: bytes, name: str) -> Game:
    """Parse a reply; `name` says in messages where it came from."""
    if len(reply) > MAX_REPLY_BYTES:
        raise UserError(f"{name} is over the limit of {MAX_REPLY_BYTES // 10**6} MB. {REMEDY}")
    summary = _summary(reply, name)
    if other := _other_format(summary):
        raise UserError(
            f"{name} is {other}, which whodunk does not read. "
            "Give the game's ESPN id, or a reply saved from ESPN as it came."
        )
    plays = summary.get("plays")
    if not plays or not isinstance(plays, list):
        raise UserError(
            f"{name} has no plays: the game has not started, or ESPN did not log it. "
            "Check the game id, or give the shots in events.csv."
        )
    shots = [play for play in plays if isinstance(play, dict) and play.get("shootingPlay")]
    try:
        return Game.model_validate(summary | {"shots": shots})
    except ValidationError as error:
        fault = error.errors()[0]
        place = list(fault["loc"])
        if place[0] == "shots":
            place[:2] = [f"play {shots[int(place[1])].get('id', 'without an id')}"]
        where = " ".join(map(str, place))
        raise UserError(f"{name} is damaged at {where}: {fault['msg']}. {REMEDY}") from None


def _other_format(data: dict[str, Any]) -> str:
    """The name of the format of `data`, or "" if it is ESPN's."""
    game, plays = data.get("game"), data.get("plays")
    if "resultSets" in data or (isinstance(game, dict) and "actions" in game):
        return "the NBA's own play-by-play"
    rows = plays if isinstance(plays, list) else []
    fields = {field for play in rows if isinstance(play, dict) for field in play}
    if fields & {"type.text", "type_text"}:
        return "play-by-play in sportsdataverse's format"
    if "header" not in data and "shootingPlay" not in fields and plays != []:
        return "JSON of another kind than ESPN's play-by-play"
    return ""


def _summary(reply: bytes, name: str) -> dict[str, Any]:
    try:
        text = reply.decode("utf-8-sig").lstrip()
        data = summary_from_page(text, name) if text.startswith("<") else json.loads(text)
    except UnicodeDecodeError:
        raise UserError(f"{name} is not UTF-8 text. {REMEDY}") from None
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
        raise UserError(
            f"{name} is cut off, damaged or not an ESPN game ({error!r:.100}). {REMEDY}"
        ) from None
    if isinstance(data, list):
        return {"plays": data}
    if isinstance(data, dict):
        data = data.get("gamepackageJSON", data)
    if not isinstance(data, dict):
        raise UserError(f"{name} is not an ESPN game. {REMEDY}")
    if "code" in data and "plays" not in data:
        raise UserError(f"{name} is ESPN's error {data['code']!s:.20}, not a game. Check the id.")
    return data
