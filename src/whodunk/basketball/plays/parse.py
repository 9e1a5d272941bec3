"""From the bytes of a play-by-play in any format to a checked Game, without the network."""

import csv
import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from whodunk.basketball.plays import nba, sportsdataverse
from whodunk.basketball.plays.game import Game
from whodunk.basketball.plays.page import summary_from_page
from whodunk.basketball.plays.table import csv_records, keys_of, require_one_game, rows_of
from whodunk.errors import UserError

MAX_REPLY_BYTES = 20_000_000
MARKS = (sportsdataverse.MARK, *nba.MARKS)
REMEDY = "Give ESPN's game id, or save the game's play-by-play again."
FORMATS = "Give a log of ESPN, sportsdataverse or the NBA, or list the shots in events.csv."


def read_game(path: Path) -> Game:
    """Read a file of ESPN, of sportsdataverse or of the NBA."""
    try:
        with path.open("rb") as file:
            reply = file.read(MAX_REPLY_BYTES + 1)
    except OSError as error:
        raise UserError(
            f"Cannot read {path}: {error.strerror}. Give a saved log, a game id or its URL."
        ) from None
    return parse_game(reply, str(path))


def parse_game(reply: bytes, name: str) -> Game:
    """Parse a reply; `name` says in messages where it came from."""
    if len(reply) > MAX_REPLY_BYTES:
        limit = f"{MAX_REPLY_BYTES // 10**6} MB"
        raise UserError(f"{name} is over the limit of {limit}. Give a file of a single game.")
    summary = _summary(reply, name)
    plays = summary.get("plays")
    if not plays or not isinstance(plays, list):
        raise UserError(
            f"{name} has no plays: the game has not started, or it was not logged. "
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


def _summary(reply: bytes, name: str) -> dict[str, Any]:
    try:
        data = _decode(reply.decode("utf-8-sig").lstrip(), name)
        return _from_table(data, name) or _from_espn(data, name)
    except UnicodeDecodeError:
        raise UserError(
            f"{name} is not UTF-8 text. Save it as UTF-8, or give the game id."
        ) from None
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError, csv.Error) as error:
        raise UserError(
            f"{name} is cut off, damaged or not a play-by-play ({error!r:.100}). {REMEDY}"
        ) from None


def _decode(text: str, name: str) -> Any:
    if text.startswith("<"):
        if "<ALL_INSTANCES" in text:
            raise UserError(f"{name} is a Sportscode timeline. Read it with `whodunk import`.")
        return summary_from_page(text, name)
    if not text.startswith(("{", "[")) and "\n" in text.strip().replace("\r", "\n"):
        if records := csv_records(text, MARKS):
            return records
        raise UserError(
            f"{name} is neither JSON nor a table with the columns of a play-by-play. {FORMATS}"
        )
    return json.loads(text)


def _from_table(data: Any, name: str) -> dict[str, Any] | None:
    """None unless `data` holds the flat rows of the NBA or of sportsdataverse."""
    whole = data if isinstance(data, dict) else {"plays": data}
    if tables := whole.get("resultSets"):
        records = [dict(zip(tables[0]["headers"], row, strict=True)) for row in tables[0]["rowSet"]]
    elif isinstance(whole.get("game"), dict):
        records = whole["game"].get("actions", [])
    else:
        records = whole.get("plays") or whole.get("PlayByPlay", [])
    if not isinstance(records, list):
        return None
    records = [record for record in records if isinstance(record, dict)]
    if (keys := keys_of(records)).isdisjoint(MARKS):
        return None
    require_one_game(rows := rows_of(records), name)
    if sportsdataverse.MARK not in keys:
        return nba.summary_from_nba(rows)
    # Its JSON keeps ESPN's own header and box score.
    own = {key: whole[key] for key in ("header", "boxscore", "format") if whole.get(key)}
    return sportsdataverse.summary_from_sportsdataverse(rows) | own


def _from_espn(data: Any, name: str) -> dict[str, Any]:
    data = {"plays": data} if isinstance(data, list) else data
    if isinstance(data, dict):
        data = data.get("gamepackageJSON", data)
    if not isinstance(data, dict):
        raise UserError(f"{name} is not a play-by-play. {FORMATS}")
    if "code" in data and "plays" not in data:
        raise UserError(f"{name} is ESPN's error {data['code']!s:.20}, not a game. Check the id.")
    plays = data.get("plays")
    typed = isinstance(plays, list) and any(
        isinstance(p, dict) and "shootingPlay" in p for p in plays
    )
    if not (typed or plays == [] or {"header", "game"} & set(data)):
        raise UserError(f"{name} is JSON of another kind than a play-by-play. {FORMATS}")
    return data
