"""The NBA's and the WNBA's own logs (live, PlayByPlayV3 and V2), rearranged as a summary."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from whodunk.basketball.plays.table import Row, cell, header_of

MARKS = ("actionnumber", "eventnum")  # of the live log and V3, and of V2
V2_TYPES = {"1": "Made Shot", "2": "Missed Shot", "3": "Free Throw"}
# The worth of each type of shot. V3 and V2 leave that of a field goal to the description.
POINTS = {"2pt": 2, "3pt": 3, "freethrow": 1, "madeshot": None, "missedshot": None}


def summary_from_nba(rows: Sequence[Row]) -> dict[str, Any]:
    is_v2 = any("eventnum" in row for row in rows)
    actions = [*map(_as_v3, rows)] if is_v2 else rows
    plays = [_play(action, score) for action, score in zip(actions, _scores(actions), strict=True)]
    shots = [action for action, play in zip(actions, plays, strict=True) if play["shootingPlay"]]
    teams = {action["teamtricode"]: _team(action) for action in shots if "teamtricode" in action}
    ranked = sorted(teams, key=_home_points(plays).__getitem__)
    sides = dict(zip(("away", "home"), map(teams.__getitem__, ranked), strict=False))
    return {
        "header": header_of(sides, plays, periods=4) if len(teams) == 2 else {},
        "boxscore": {"players": [{"statistics": [{"athletes": _athletes(shots)}]}]},
        "plays": plays,
    }


def _as_v3(row: Row) -> Row:
    """V2 describes a blocked shot twice, and the other team's column names the blocker."""
    texts = [row[key] for key in ("homedescription", "visitordescription") if key in row]
    text = min(texts, key=lambda text: " BLOCK" in text, default="")
    name = row.get("player1name", "")
    words = re.sub(r"\(.*?\)", "", text).split()
    away, home, *_ = *re.findall(r"\d+", row.get("score", "")), "", ""
    action = {
        "actionnumber": row.get("eventnum"),
        "actiontype": V2_TYPES.get(cell(row, "eventmsgtype", "eventtype") or ""),
        "subtype": " ".join(word for word in words if word not in name.split()),
        "description": text,
        "period": row.get("period"),
        "clock": cell(row, "pctimestring", "timequarter"),
        "personid": row.get("player1id"),
        "playername": name,
        "teamtricode": row.get("player1teamabbreviation"),
        "teamcity": row.get("player1teamcity"),
        "teamname": row.get("player1teamnickname"),
        "scorehome": home,
        "scoreaway": away,
    }
    return {key: value for key, value in action.items() if value}


def _play(action: Row, score: tuple[int, int] | None) -> dict[str, Any]:
    kind, text = (
        action.get("actiontype", "").lower().replace(" ", ""),
        action.get("description", ""),
    )
    style = f"{action.get('descriptor', '')} {action.get('subtype', '')}"
    # V3 states no result for a free throw.
    missed = action.get("shotresult") == "Missed" or kind == "missedshot" or text.startswith("MISS")
    home, away = score or (None, None)
    return {
        "id": action.get("actionnumber"),
        "type": {"text": "Free Throw" if kind == "freethrow" else style},
        "text": text,
        "period": {"number": action.get("period")},
        "clock": {"displayValue": re.sub(r"^PT(\d+)M(.+)S$", r"\1:\2", action.get("clock", ""))},
        "shootingPlay": kind in POINTS,
        "scoringPlay": kind in POINTS and not missed,
        "pointsAttempted": POINTS.get(kind) or action.get("shotvalue") or 2 + ("3PT" in text),
        "team": {"id": action.get("teamtricode")},
        "participants": [{"athlete": {"id": _person(action)}}],
        "homeScore": home,
        "awayScore": away,
        "wallclock": action.get("timeactual"),
    }


def _scores(actions: Sequence[Row]) -> Iterator[tuple[int, int] | None]:
    """Home and away after each action. V3 and V2 leave them empty, or zero, unless they change."""
    score = None
    for action in actions:
        home, away = action.get("scorehome", ""), action.get("scoreaway", "")
        if home.isdecimal() and away.isdecimal() and (int(home) or int(away) or not score):
            score = int(home), int(away)
        yield score


def _home_points(plays: Sequence[dict[str, Any]]) -> Counter[str]:
    """What each team's shots add to the home side's lead. The live log names no home team."""
    points, lead = Counter[str](), 0
    for play in plays:
        if play["scoringPlay"] and play["homeScore"] is not None:
            before, lead = lead, play["homeScore"] - play["awayScore"]
            points[play["team"]["id"]] += lead - before
    return points


def _team(action: Row) -> dict[str, object]:
    city, name = action.get("teamcity", ""), action.get("teamname", "")
    return {
        "id": action["teamtricode"],
        "displayName": f"{city} {name}",
        "name": name,
        "location": city,
    }


def _person(action: Row) -> str | None:
    return cell(action, "personid", "playernamei", "playername")


def _athletes(shots: Sequence[Row]) -> list[dict[str, Any]]:
    """Two players can both be J. Williams, so namesakes get their ids."""
    names = {_person(shot): cell(shot, "playernamei", "playername") for shot in shots}
    counts = Counter(names.values())
    return [
        {"athlete": {"id": id_, "displayName": name if counts[name] == 1 else f"{name} ({id_})"}}
        for id_, name in names.items()
        if name
    ]
