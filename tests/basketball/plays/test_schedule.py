import json
from datetime import date

import pytest
from basketball.plays.replies import TEAMS, answer, competition
from typer.testing import CliRunner

from whodunk.apps.cli import app
from whodunk.basketball.plays.schedule import find_games, parse_days, season_of
from whodunk.errors import UserError
from whodunk.io.sheets import read_sheets


def event(game_id, start, status="STATUS_FINAL"):
    return {"id": game_id, "date": start, "competitions": [competition(status)]}


@pytest.fixture(autouse=True)
def schedule(espn):
    regular = [
        event("1", "2016-01-01T03:00Z"),  # the evening of 31 December
        event("2", "2016-01-19T01:00Z"),
        event("3", "2016-01-23T18:00Z", "STATUS_POSTPONED"),
        event("4", "2016-02-01T00:30Z"),
    ]
    teams = [{"team": team} for team in TEAMS.values()]
    espn.routes = {
        "/nba/teams?": [answer({"sports": [{"leagues": [{"teams": teams}]}]})],
        "/9/schedule?season=2016&seasontype=2": [answer({"events": regular})],
        "/9/schedule?season=2016&seasontype=3": [
            answer({"events": [event("5", "2016-06-03T01:00Z")]})
        ],
        "seasontype=2": [answer({"events": []})],
    }


def test_a_month_of_games_is_a_videos_sheet(settings, tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text(json.dumps({"plays": settings.model_dump(mode="json")}))
    arguments = ["games", "Warriors", "--date", "2016-01", "--configfile", str(config)]
    (tmp_path / "videos.csv").write_text(CliRunner().invoke(app, arguments).stdout)
    videos = read_sheets(tmp_path).videos
    assert list(videos.game) == ["2016-01-18-GS-CLE", "2016-01-31-GS-CLE"]
    assert list(videos.plays) == [f"https://www.espn.com/nba/game/_/gameId/{n}" for n in (2, 4)]
    assert set(videos.team) == {"GS"}


def test_a_season_includes_its_playoffs(settings):
    assert [url[-1] for url in find_games("GSW", "nba", 2016, settings).plays] == list("1245")


def test_no_games_and_no_such_team(settings):
    with pytest.raises(UserError, match="finished no game"):
        find_games("GS", "nba", 2015, settings)
    with pytest.raises(UserError, match="no team 'Sonics'"):
        find_games("Sonics", "nba", 2016, settings)


def test_a_challenge_page_in_place_of_the_schedule(espn, settings):
    espn.routes = {"/": [answer("<html></html>")]}
    with pytest.raises(UserError, match="not the expected list"):
        find_games("GS", "nba", 2016, settings)


def test_days():
    assert parse_days("2016-02") == (date(2016, 2, 1), date(2016, 2, 29))
    assert parse_days("2015-12-25..2016") == (date(2015, 12, 25), date(2016, 12, 31))
    for text in ("01/02/2016", "2016-13", "2016-02-30", "2016-03..2016-02", "2016-03.."):
        with pytest.raises(UserError, match=text):
            parse_days(text)


@pytest.mark.parametrize(
    ("day", "league", "season"),
    [
        (date(2015, 10, 27), "nba", 2016),
        (date(2021, 7, 20), "nba", 2021),
        (date(2020, 10, 11), "nba", 2020),
        (date(2024, 10, 20), "wnba", 2024),
        (date(2025, 12, 2), "womens-college-basketball", 2026),
    ],
)
def test_seasons(day, league, season):
    assert season_of(day, league) == season
