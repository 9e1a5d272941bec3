"""ESPN's plays as hoopR, wehoop and sportsdataverse-py flatten them, rearranged as a summary."""

import re
from collections.abc import Sequence
from typing import Any

from whodunk.basketball.plays.game import parse_clock
from whodunk.basketball.plays.table import Row, cell, header_of
from whodunk.io.sheets.cells import flag

MARK = "typetext"
QUARTER_S = {"nba": 720, "wnba": 600}  # women's colleges have the WNBA's quarters and line


def summary_from_sportsdataverse(rows: Sequence[Row]) -> dict[str, Any]:
    # Newer files keep ESPN's positions as `_raw`, beside others that count from centre court.
    centred = any(re.match(r"-\d\d?(\.|$)", row.get("coordinatex", "")) for row in rows)
    suffix = "raw" if centred or any("coordinatexraw" in row for row in rows) else ""
    plays = [_play(row, suffix) for row in rows if MARK in row or "text" in row]
    league = _league(rows)
    sides = "home", "away"
    teams = {side: _team(row, side) for row in rows for side in sides if f"{side}teamid" in row}
    athletes = [
        {"athlete": {"id": row.get("athleteid1"), "displayName": row["athletename1"]}}
        for row in rows
        if "athletename1" in row
    ]
    periods = 2 if league == "mens-college-basketball" else 4
    return {
        "header": header_of(teams, plays, periods) | {"league": {"slug": league}},
        "boxscore": {"players": [{"statistics": [{"athletes": athletes}]}]},
        "plays": plays,
    }


def _play(row: Row, suffix: str) -> dict[str, Any]:
    shooter = cell(row, "athleteid1", "participants0athleteid", "athlete1id")
    return {
        "id": _play_id(row),
        "type": {"text": row.get(MARK)},
        "text": row.get("text"),
        "period": {"number": cell(row, "periodnumber", "period", "qtr")},
        "clock": {"displayValue": cell(row, "clockdisplayvalue", "time")},
        "shootingPlay": flag(row.get("shootingplay", "no")),
        "scoringPlay": row.get("scoringplay"),
        "scoreValue": row.get("scorevalue"),
        "pointsAttempted": row.get("pointsattempted"),
        "team": {"id": row.get("teamid")},
        "participants": [{"athlete": {"id": shooter}}],
        "coordinate": {axis: row.get(f"coordinate{axis}{suffix}") for axis in "xy"},
        "homeScore": row.get("homescore"),
        "awayScore": row.get("awayscore"),
        "wallclock": _in_utc(row.get("wallclock", "")),
    }


def _play_id(row: Row) -> str | None:
    """R and spreadsheets round long ids. ESPN's is the game's id and then the sequence number."""
    given = cell(row, "id", "playid")
    if re.fullmatch(r"\d{1,15}", given or "") or not {"gameid", "sequencenumber"} <= set(row):
        return given
    return row["gameid"] + row["sequencenumber"]


def _in_utc(time: str) -> str:
    """R drops the zone of a time that it has parsed."""
    return re.sub(r"^\S+[ T][\d:.]+$", r"\g<0>Z", time)


def _team(row: Row, side: str) -> dict[str, object]:
    place, mascot = row.get(f"{side}teamname", ""), row.get(f"{side}teammascot", "")
    return {
        "id": row[f"{side}teamid"],
        "abbreviation": cell(row, f"{side}teamabbrev", f"{side}teamid"),
        "displayName": f"{place} {mascot}",
        "name": mascot,
        "location": place,
    }


def _league(rows: Sequence[Row]) -> str:
    """The files do not name it, but the length of a period tells its rules."""
    if any("half" in row.get("perioddisplayvalue", "").lower() for row in rows):
        return "mens-college-basketball"
    longest_s = max(parse_clock(row.get("clockdisplayvalue", 0)) for row in rows)
    fitting = [league for league, length_s in QUARTER_S.items() if longest_s <= length_s]
    return fitting[-1] if fitting else "mens-college-basketball"
