"""The data embedded in ESPN's game page, rearranged as a summary."""

import json
import re
from typing import Any

from bs4 import BeautifulSoup, SoupStrainer

from whodunk.basketball.plays.game import SHOT_VERB
from whodunk.errors import UserError

ASSIGNMENT = re.compile(r"""window\[['"]__espnfitt__['"]\]\s*=\s*""")


def summary_from_page(html: str, name: str) -> dict[str, Any]:
    """Raises LookupError, TypeError, AttributeError or ValueError where the data is damaged."""
    for script in BeautifulSoup(html, "html.parser", parse_only=SoupStrainer("script"))("script"):
        code = script.string or ""
        if assignment := ASSIGNMENT.search(code):
            data, _ = json.JSONDecoder().raw_decode(code, assignment.end())
            return _summary(data["page"]["content"]["gamepackage"])
    if "gp-quarter-" in html or "mod-pbp" in html:
        own_id = re.search(r"gamepackage-(\d+)", html)
        raise UserError(
            f"{name} is an old ESPN page without play types, so its shots cannot be classified. "
            f"Use its game id{f' ({own_id[1]})' if own_id else ''} instead."
        )
    raise UserError(
        f"{name} is a web page without game data, such as a challenge page. "
        "Use the game id, or save the game's page again once it shows the game."
    )


def _summary(package: dict[str, Any]) -> dict[str, Any]:
    strip = package["gmStrp"]
    competitors = [
        {
            "team": team | {"abbreviation": team["abbrev"]},
            "homeAway": "home" if team.get("isHome") else "away",
            "score": team.get("score"),
        }
        for team in strip["tms"]
    ]
    final = strip["status"]["desc"].startswith("Final")
    status = {"type": {"name": "STATUS_FINAL" if final else strip["status"]["desc"]}}
    chart = {shot["id"]: shot for shot in (package.get("shtChrt") or {}).get("plays", [])}
    team_ids = {side["homeAway"]: side["team"]["id"] for side in competitors}
    plays = _plays(package, team_ids)
    athletes = [
        {"athlete": {"id": play["athlete"].get("id"), "displayName": play["athlete"].get("name")}}
        for play in (*plays, *chart.values())
        if play.get("athlete")
    ]
    return {
        "header": {
            "id": strip["gid"],
            "league": {"slug": package.get("lg")},
            "competitions": [{"competitors": competitors, "status": status}],
        },
        "format": {"regulation": {"periods": package.get("fmt", {}).get("prds")}},
        "boxscore": {"players": [{"statistics": [{"athletes": athletes}]}]},
        "plays": [_charted(play, chart.get(play["id"])) for play in plays],
    }


def _plays(package: dict[str, Any], team_ids: dict[str, str]) -> list[dict[str, Any]]:
    """The game page lists plays in short keys, and the play-by-play page in longer ones."""
    if pbp := package.get("pbp"):
        # Until February 2026, the plays were grouped by period.
        periods = pbp.get("playGrps") or [pbp["plays"]]
        return [
            {
                "scoringPlay": False,
                "team": {"id": team_ids.get(play.get("homeAway"))},
                "homeScore": play.get("hmScr"),
                "awayScore": play.get("awScr"),
            }
            | play
            for period in periods
            for play in period
        ]
    return [
        {
            "id": play["id"],
            "period": {"number": play.get("prd")},
            "clock": {"displayValue": play.get("clck")},
            "text": play.get("txt", ""),
            "team": {"id": play.get("tm")},
            "scoringPlay": play.get("scrng", False),
            "homeScore": play.get("hmScr"),
            "awayScore": play.get("awyScr"),
        }
        for play in package.get("plys", [])
    ]


def _charted(play: dict[str, Any], shot: dict[str, Any] | None) -> dict[str, Any]:
    """Type, shooter and position come from the shot chart, or else from the play itself."""
    known = play | (shot or {})
    kind = known.get("type") or {}
    shooting = play.get("shootingPlay") or SHOT_VERB.search(play.get("text", ""))
    return play | {
        "shootingPlay": bool(shot or shooting),
        "type": {"text": kind.get("txt") or kind.get("text")},
        "participants": [{"athlete": known.get("athlete")}],
        "coordinate": known.get("coordinate"),
    }
