import json
import re

import pandas as pd
import pytest

from whodunk.basketball.plays.boxscore import disagreements
from whodunk.basketball.plays.load import load_shots
from whodunk.basketball.plays.parse import parse_game, read_game
from whodunk.basketball.plays.shots import list_shots
from whodunk.errors import UserError

GAMES = ["summary_nba_401585607.json", "summary_ncaaw_401826674_live.json"]


@pytest.mark.parametrize("name", GAMES)
def test_totals_equal_the_box_score(real_data, name):
    game = read_game(real_data / "espn" / name)
    shots = list_shots(game, name)
    assert len(game.totals) == 2
    assert disagreements(game, shots) == []
    assert not shots.uncertain.any()


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("removed", [["pointsAttempted"], ["pointsAttempted", "scoreValue"]])
def test_classes_survive_the_loss_of_stated_points(real_data, name, removed):
    path = real_data / "espn" / name
    summary = json.loads(path.read_bytes())
    for play in summary["plays"]:
        for field in removed:
            del play[field]
    shots = list_shots(parse_game(json.dumps(summary).encode(), name), name)
    assert list(shots.action) == list(load_shots(str(path)).action)


def official_shots(path):
    log = pd.read_csv(path)
    log = log[log.EVENTMSGTYPE.isin([1, 2, 3])]  # made, missed, free throw
    for row in log.itertuples():
        is_home = row.PLAYER1_TEAM_ABBREVIATION == "CLE"
        text = row.HOMEDESCRIPTION if is_home else row.VISITORDESCRIPTION
        words = {"Free Throw": "free-throw", "3PT": "three-point", "Dunk": "dunk", "Layup": "layup"}
        minutes, seconds = map(int, row.PCTIMESTRING.split(":"))
        yield {
            "key": (row.PERIOD, re.sub(r"\W", "", row.PLAYER1_NAME), row.EVENTMSGTYPE == 3),
            "clock_s": 60 * minutes + seconds,
            "action": next((words[word] for word in words if word in text), "two-point"),
            "made": "MISS" not in text,
        }


def test_the_warriors_game_agrees_with_the_leagues_log(real_data):
    shots = load_shots(str(real_data / "espn" / "espnfitt_nba_400828509_GSW.html"))
    official = list(official_shots(real_data / "espn" / "nbaofficial_0021500622_GSW.csv"))
    agreed = []
    for shot in shots.itertuples():
        key = (shot.period, re.sub(r"\W", "", shot.player), shot.action == "free-throw")
        near = [o for o in official if o["key"] == key and abs(o["clock_s"] - shot.clock_s) <= 3]
        if near:
            same = min(near, key=lambda o: abs(o["clock_s"] - shot.clock_s))
            official.remove(same)
            agreed.append((same["action"], same["made"]) == (shot.action, shot.made))
    print(f"{sum(agreed)} of {len(agreed)} agree; ESPN lists {len(shots)}")
    assert len(agreed) >= 200
    assert sum(agreed) / len(agreed) >= 0.99


@pytest.mark.parametrize(
    ("name", "whole"),
    [(GAMES[0], True), (GAMES[1], False), ("espnfitt_nba_400828509_GSW.html", True)],
)
def test_only_finished_games_would_be_saved(real_data, name, whole):
    game = read_game(real_data / "espn" / name)
    assert game.id in name
    assert (game.competition.final and game.reaches_the_end) == whole


def test_an_excerpt_of_overtime(real_data):
    shots = load_shots(str(real_data / "espn" / "excerpt_cdn_nba_401705127_OT_plays.json"))
    assert list(shots.action) == ["three-point", "layup", "three-point"]
    assert set(shots.period) == {5}


def test_an_old_page_is_answered_with_its_game_id(real_data):
    with pytest.raises(UserError, match=r"game id \(401029417\)"):
        load_shots(str(real_data / "espn" / "accordion_nba_401029417.html"))


def test_the_leagues_own_log_adds_up_to_the_final_score(real_data):
    path = real_data / "espn" / "nbaofficial_0021500622_GSW.csv"
    shots, official = load_shots(str(path)), pd.DataFrame(official_shots(path))
    assert shots[["action", "made"]].equals(official[["action", "made"]])
    points = shots.action.map({"free-throw": 1, "three-point": 3}).fillna(2) * shots.made
    assert points.groupby(shots.team).sum().to_dict() == {"CLE": 98, "GSW": 132}
    assert shots[["home", "home_score", "away_score"]].iloc[-1].tolist() == ["CLE", 98, 132]
    assert not shots.uncertain.any()


@pytest.mark.parametrize("name", GAMES)
def test_a_game_flattened_as_hoopr_does_gives_the_same_shots(real_data, name):
    path = real_data / "espn" / name
    table = pd.json_normalize(json.loads(path.read_bytes())["plays"], sep="_")
    table = table.assign(id=table.id.astype(float), game_id=read_game(path).id)
    flat = list_shots(parse_game(table.to_csv(na_rep="NA").encode(), name), name)
    same = ["play_id", "period", "clock_s", "player", "action", "made", "wallclock_s"]
    pd.testing.assert_frame_equal(flat[same], load_shots(str(path))[same])
