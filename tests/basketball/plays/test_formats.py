"""One short game in each format of sportsdataverse and the NBA, with their real field names."""

import contextlib
import json
import re

import pandas as pd
import pytest
from basketball.plays.replies import encoded, summary
from hypothesis import given
from hypothesis import strategies as st

from whodunk.basketball.plays.parse import parse_game
from whodunk.basketball.plays.shots import list_shots
from whodunk.basketball.plays.source import parse_game_id
from whodunk.errors import UserError

COLUMNS = ["period", "clock_s", "player", "action", "made", "home_score", "away_score", "uncertain"]
SHOTS = [
    [1, 702, "Ann Dunkley", "layup", True, 0, 2, False],
    [1, 660, "Bo Lee", "three-point", False, 0, 2, False],
    [2, 53, "Bo Lee", "free-throw", True, 1, 2, False],
    [2, 53, "Bo Lee", "free-throw", False, 1, 2, False],
    [4, 7, "Ann Dunkley", "two-point", True, 1, 4, False],
]


def shots_of(log, team=None):
    return list_shots(parse_game(encoded(log), "log"), "log", team)


def flat_rows():
    """As sportsdataverse-py and the repositories of raw games have them."""
    fields = "type.text text period.number clock.displayValue scoringPlay scoreValue team.id"
    fields += " shootingPlay coordinate.x coordinate.y homeScore awayScore"
    none = -214748340, -214748365
    rows = [
        [
            "Running Layup Shot",
            "Ann Dunkley makes shot",
            1,
            "11:42",
            True,
            2,
            "9",
            True,
            25,
            3,
            0,
            2,
        ],
        ["Step Back Jump Shot", "Bo Lee misses shot", 1, "11:00", False, 0, "5", True, 3, 19, 0, 2],
        ["Defensive Rebound", "Team rebound", 1, "10:58", False, 0, None, False, 3, 19, 0, 2],
        ["Free Throw - 1 of 2", "Bo Lee makes it", 2, "53.0", True, 1, "5", True, *none, 1, 2],
        ["Free Throw - 2 of 2", "Bo Lee misses it", 2, "53.0", False, 0, "5", True, *none, 1, 2],
        ["Hook Shot", "Ann Dunkley makes shot", 4, "7.0", True, 2, "9", True, 25, 6, 1, 4],
    ]
    game = {"game_id": 4001, "wallclock": "2024-03-17T22:10:59Z"}
    for side, names in {"home": (5, "Cleveland", "Cavaliers", "CLE"), "away": GS}.items():
        keys = (f"{side}Team{key}" for key in ("Id", "Name", "Mascot", "Abbrev"))
        game |= dict(zip(keys, names, strict=True))
    return [
        {
            "id": 40010 + n,
            "sequenceNumber": n,
            **dict(zip(fields.split(), row, strict=True)),
            **game,
        }
        for n, row in enumerate(rows, 1)
    ]


GS = 9, "Golden State", "Warriors", "GS"


def hoopr_table():
    """As R has them: in snake case, and with positions from centre court beside ESPN's."""
    table = pd.DataFrame(flat_rows())
    table.columns = table.columns.str.replace(r"\.|(?=[A-Z])", "_", regex=True).str.lower()
    raw = {f"coordinate_{axis}_raw": table[f"coordinate_{axis}"] for axis in "xy"}
    centred = {"coordinate_x": 41.75 - table.coordinate_y, "coordinate_y": 25 - table.coordinate_x}
    return table.assign(**raw, **centred, team_id=table.team_id.astype(float))


def nba_actions(rows, fields):
    people = {
        "A": {"teamTricode": "GSW", "personId": 7, "playerNameI": "Ann Dunkley"},
        "B": {"teamTricode": "CLE", "personId": 8, "playerNameI": "Bo Lee"},
    }
    fields = f"period clock actionType subType description scoreHome scoreAway {fields}".split()
    return [
        {"actionNumber": number, **people[who], **dict(zip(fields, row, strict=False))}
        for number, who, *row in rows
    ]


def live():
    at = "2024-03-17T22:10:59.0Z"
    rows = [
        [7, "A", 1, "PT11M42.00S", "2pt", "Layup", "A. Dunkley Layup", "0", "2", "Made", at, "tip"],
        [9, "B", 1, "PT11M00.00S", "3pt", "Jump Shot", "MISS B. Lee 3PT", "0", "2", "Missed", at],
        [10, "A", 1, "PT11M00.00S", "block", "", "A. Dunkley BLOCK (1 BLK)", "0", "2"],
        [12, "B", 2, "PT00M53.00S", "freethrow", "1 of 2", "B. Lee Free Throw", "1", "2", "Made"],
        [13, "B", 2, "PT00M53.00S", "freethrow", "2 of 2", "MISS B. Lee", "1", "2", "Missed"],
        [20, "A", 4, "PT00M07.00S", "2pt", "Hook", "A. Dunkley 6' Hook", "1", "4", "Made"],
    ]
    actions = nba_actions(rows, "shotResult timeActual descriptor")
    return {"meta": {"code": 200}, "game": {"gameId": "0022000001", "actions": actions}}


def v3():
    rows = [
        [7, "A", 1, "PT11M42.00S", "Made Shot", "Layup Shot", "Dunkley Layup", "0", "2", "Made"],
        [9, "B", 1, "PT11M00.00S", "Missed Shot", "Jump Shot", "MISS Lee 3PT", "", "", "Missed"],
        [9, "A", 1, "PT11M00.00S", "", "", "Dunkley BLOCK (1 BLK)", "", "", ""],
        [12, "B", 2, "PT00M53.00S", "Free Throw", "Free Throw 1 of 2", "Lee", "1", "2", ""],
        [13, "B", 2, "PT00M53.00S", "Free Throw", "Free Throw 2 of 2", "MISS Lee", "0", "0", ""],
        [20, "A", 4, "PT00M07.00S", "Made Shot", "Hook Shot", "Dunkley 6' Hook", "1", "4", "Made"],
    ]
    return {"game": {"gameId": "0022000001", "actions": nba_actions(rows, "shotResult")}}


def v2_table():
    headers = "EVENTNUM EVENTMSGTYPE PERIOD PCTIMESTRING HOMEDESCRIPTION VISITORDESCRIPTION SCORE"
    headers += " PLAYER1_ID PLAYER1_NAME PLAYER1_TEAM_NICKNAME PLAYER1_TEAM_ABBREVIATION"
    ann, bo = (7, "Ann Dunkley", "Warriors", "GSW"), (8, "Bo Lee", "Cavaliers", "CLE")
    rows = [
        [0, 12, 1, "12:00", None, None, None, 0, None, None, None],
        [7, 1, 1, "11:42", None, "Dunkley 2' Layup (2 PTS) (Dunk 1 AST)", "2 - 0", *ann],
        [9, 2, 1, "11:00", "MISS Lee 3PT Jump Shot", "Dunkley BLOCK (1 BLK)", None, *bo],
        [12, 3, 2, "0:53", "Lee Free Throw 1 of 2 (1 PTS)", None, "2 - 1", *bo],
        [13, 3, 2, "0:53", "MISS Lee Free Throw 2 of 2", None, None, *bo],
        [20, 1, 4, "0:07", None, "Dunkley 6' Hook Shot (3 PTS)", "4 - 1", *ann],
    ]
    return {"name": "PlayByPlay", "headers": headers.split(), "rowSet": rows}


V2_ROWS = pd.DataFrame(v2_table()["rowSet"], columns=v2_table()["headers"])
FORMATS = {
    "sportsdataverse JSON": {"gameId": 4001, "plays": flat_rows(), "header": summary()["header"]},
    "sportsdataverse rows": flat_rows(),
    "hoopR JSON": hoopr_table().to_json(orient="records"),
    "hoopR CSV": hoopr_table().to_csv(na_rep="NA").replace("True", "TRUE"),
    "hoopR CSV from a spreadsheet": "\ufeffMy game\r\n\r\n"
    + hoopr_table()
    .to_csv(sep=";", decimal=",", lineterminator="\r\n")
    .replace("11:42", "11:42:00"),
    "live": live(),
    "V3": v3(),
    "V3 CSV": pd.DataFrame(v3()["game"]["actions"]).to_csv(),
    "V2": {"resource": "playbyplay", "resultSets": [v2_table()]},
    "V2 normalised": f'{{"PlayByPlay": {V2_ROWS.to_json(orient="records")}}}',
    "V2 CSV": V2_ROWS.to_csv(index=False),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_shots(name, caplog):
    shots = shots_of(FORMATS[name], "GS")
    assert shots[COLUMNS].values.tolist() == SHOTS
    assert list(shots.wanted) == [True, False, False, False, True]
    assert (set(shots.home), set(shots.number), caplog.messages) == ({"CLE"}, {""}, [])


@pytest.mark.parametrize("name", ["hoopR CSV", "V2"])
def test_a_team_by_its_nickname(name):
    assert shots_of(FORMATS[name], "warriors").wanted.sum() == 2


@pytest.mark.parametrize("log", [live(), hoopr_table().to_csv().replace("T22:10:59Z", " 22:10:59")])
def test_the_wallclock_is_kept(log):
    assert shots_of(log).wallclock_s[0] == 1710713459


def test_the_box_score_of_sportsdataverse_gives_the_number():
    athletes = [{"athlete": {"id": "7", "displayName": "Ann D.", "jersey": "00"}}]
    plays = [row | {"participants.0.athlete.id": "7"} for row in flat_rows()]
    log = {"plays": plays, "boxscore": {"players": [{"statistics": [{"athletes": athletes}]}]}}
    assert shots_of(log).loc[0, ["player", "number"]].tolist() == ["Ann D.", "00"]


def test_ids_that_were_rounded_are_built_again():
    table = hoopr_table().assign(id=4.0e17)
    assert list(shots_of(table.to_csv()).play_id) == ["40011", "40012", "40014", "40015", "40016"]


def test_positions_from_centre_court_are_not_taken_for_espns():
    table = hoopr_table().drop(columns=["coordinate_x_raw", "coordinate_y_raw"])
    table.loc[0, "coordinate_x"] *= -1
    assert shots_of(table.to_csv()).doubt[1] == "no worth or position"


def test_college_men_play_halves():
    table = hoopr_table().assign(period_display_value="1st Half")
    assert set(shots_of(table.to_csv()).regulation_periods) == {2}


def test_namesakes_stay_apart():
    log = json.dumps(v3()).replace("Ann Dunkley", "Bo Lee")
    assert set(shots_of(log).player) == {"Bo Lee (7)", "Bo Lee (8)"}


def test_a_log_that_stops_early_is_reported(caplog):
    assert len(shots_of(V2_ROWS[:-1].to_csv())) == 4
    assert "not over" in caplog.text


@pytest.mark.parametrize("name", ["live", "V2"])
def test_a_shot_without_its_number_is_not_lost_silently(name):
    log = re.sub(r'(?<=\[)7,|(?<="actionNumber": )7,', "null,", json.dumps(FORMATS[name]))
    with pytest.raises(UserError, match="damaged at play"):
        shots_of(log)


def test_a_season_is_refused():
    with pytest.raises(UserError, match="holds 2 games"):
        shots_of(pd.concat([hoopr_table(), hoopr_table().assign(game_id=4002)]).to_csv())


def test_an_id_of_the_nba_is_not_sought_at_espn():
    with pytest.raises(UserError, match="id of the NBA"):
        parse_game_id("0021500622")


@given(
    st.sampled_from(list(FORMATS)), st.integers(0, 1500), st.integers(0, 40), st.text(max_size=4)
)
def test_any_text_may_be_damaged(name, start, length, noise):
    log = encoded(FORMATS[name])
    with contextlib.suppress(UserError):
        assert shots_of(log[:start] + noise.encode() + log[start + length :]).play_id.is_unique
