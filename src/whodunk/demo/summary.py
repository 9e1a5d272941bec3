"""A scripted game as ESPN's summary API would give it."""

from datetime import UTC, datetime, timedelta
from typing import Any

from whodunk.demo.scenes import BASKETS, POINTS, Game, Shot, show_clock

TIP_OFF = datetime(2020, 1, 1, tzinfo=UTC)
TYPES = {
    "free-throw": ("Free Throw - {trip}", "free throw {trip}"),
    "dunk": ("Driving Dunk Shot", "driving dunk"),
    "layup": ("Driving Layup Shot", "driving layup"),
    "two-point": ("Jump Shot", "jumper"),
    "three-point": ("Jump Shot", "three point jumper"),
}


def summary_of(game: Game) -> dict[str, Any]:
    competitors = [
        {
            "homeAway": side,
            "score": str(game.shots[-1].score[index]),
            "team": {"id": str(index + 1), "abbreviation": team.abbreviation, "name": team.name},
        }
        for index, (side, team) in enumerate(zip(("home", "away"), game.teams, strict=True))
    ]
    competition = {"competitors": competitors, "status": {"type": {"name": "STATUS_FINAL"}}}
    return {
        "header": {"id": game.id, "league": {"slug": "nba"}, "competitions": [competition]},
        "format": {"regulation": {"periods": game.periods, "clock": game.period_s}},
        "plays": [_play(game, shot) for shot in game.shots],
    }


def _play(game: Game, shot: Shot) -> dict[str, Any]:
    kind, words = (text.format(trip=shot.trip) for text in TYPES[shot.action])
    player = f"{game.teams[shot.team].name} No. {shot.shooter % 5 + 1}"
    out_ft = abs(shot.spot[0] - BASKETS[shot.team][0])
    return {
        "id": shot.play_id,
        "type": {"text": kind},
        "text": f"{player} {'makes' if shot.made else 'misses'} {words}",
        "period": {"number": shot.period},
        "clock": {"displayValue": show_clock(shot.logged_clock_s)},
        "team": {"id": str(shot.team + 1)},
        "shootingPlay": True,
        "scoringPlay": shot.made,
        "scoreValue": shot.made * POINTS[shot.action],
        "pointsAttempted": POINTS[shot.action],
        "coordinate": {"x": round(shot.spot[1]), "y": round(out_ft)},
        "homeScore": shot.score[0],
        "awayScore": shot.score[1],
        "wallclock": f"{TIP_OFF + timedelta(seconds=shot.logged_s):%Y-%m-%dT%H:%M:%SZ}",
    }
