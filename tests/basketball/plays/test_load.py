import contextlib
import copy

import pytest
from basketball.plays import replies
from basketball.plays.replies import encoded, play, summary
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from whodunk.apps.cli import app
from whodunk.basketball.plays.boxscore import TOTALS
from whodunk.basketball.plays.game import parse_clock
from whodunk.basketball.plays.load import load_shots
from whodunk.basketball.plays.parse import MAX_REPLY_BYTES, parse_game
from whodunk.basketball.plays.shots import list_shots
from whodunk.errors import UserError

FORMATS = {
    "summary": summary(),
    "cdn": replies.cdn(),
    "game page": replies.page(),
    "play-by-play page": replies.page(replies.page_data(grouped=True)),
    "flat play-by-play page": replies.page(replies.flat_page_data()),
    "byte-order mark": b"\xef\xbb\xbf\r\n" + encoded(summary()),
}


def shots_of(reply, team=None):
    return list_shots(parse_game(encoded(reply), "game.json"), "game.json", team)


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_shots_in_list_order(name):
    columns = "play_id period clock_s team player action made uncertain home away away_score"
    assert shots_of(FORMATS[name])[columns.split()].values.tolist() == [
        ["40011", 1, 704, "GS", "Ann Lee", "layup", True, False, "CLE", "GS", 2],
        ["40012", 5, 53.1, "CLE", "Bo O'Neal", "three-point", False, False, "CLE", "GS", 2],
    ]


def test_wallclock_is_epoch_seconds_or_missing():
    assert shots_of(summary()).wallclock_s.fillna(-1).tolist() == [1710713459, -1]


def test_the_roster_names_the_shooter_before_the_text():
    athletes = [{"athlete": {"id": "7", "displayName": "Ann B. Lee", "jersey": "00"}}]
    reply = summary(boxscore={"players": [{"statistics": [{"athletes": athletes}]}]})
    reply["plays"][0]["participants"] = [{"athlete": {"id": "7"}}, {"athlete": {"id": "8"}}]
    assert shots_of(reply)[["player", "number"]].values.tolist() == [
        ["Ann B. Lee", "00"],
        ["Bo O'Neal", ""],
    ]


def test_college_men_play_halves():
    reply = summary()
    reply["header"]["league"]["slug"] = "mens-college-basketball"
    assert set(shots_of(reply).regulation_periods) == {2}
    assert set(shots_of(summary()).regulation_periods) == {4}


@pytest.mark.parametrize("team", ["GS", "gsw", " warriors", "Golden State  Warriors", "9"])
def test_a_team_by_any_of_its_names(tmp_path, team):
    (tmp_path / "game.json").write_bytes(encoded(summary()))
    assert list(load_shots(str(tmp_path / "game.json"), team).play_id) == ["40011"]
    assert list(shots_of(summary(), team).wanted) == [True, False]


def test_a_team_that_did_not_play():
    with pytest.raises(UserError, match=r"no team 'BOS' in game.json. Use one of CLE, GS"):
        shots_of(summary(), "BOS")


def test_another_games_shot_is_uncertain():
    shots = shots_of(summary(plays=[play(kind="Dunk Shot", team="77")]))
    assert shots.uncertain[0]
    assert "neither team" in shots.doubt[0]


def test_a_repeated_play_is_kept_once_and_reported(caplog):
    assert len(shots_of(summary(plays=[play(1), play(1)]))) == 1
    assert "40011 is listed again" in caplog.text


def test_a_saved_game_in_progress_is_reported(caplog):
    assert len(shots_of(summary("STATUS_IN_PROGRESS"))) == 2
    assert "not over" in caplog.text


def test_only_totals_that_differ_from_the_box_score_are_reported(caplog):
    statistics = [
        {"name": "fieldGoalsMade-fieldGoalsAttempted", "displayValue": "1-1"},
        {"name": "freeThrowsMade-freeThrowsAttempted", "displayValue": "1-2"},
    ]
    shots_of(summary(boxscore={"teams": [{"team": {"id": "9"}, "statistics": statistics}]}))
    assert caplog.messages == [
        "game.json: GS free throws are 0-0 in the plays but 1-2 in the box score"
    ]


def test_only_a_made_heave_is_an_attempt(caplog):
    heaves = [play(n, "Heave Jump Shot", pointsAttempted=3, scoringPlay=n == 1) for n in (1, 2)]
    statistics = [{"name": name, "displayValue": "1-1"} for name in list(TOTALS)[:2]]
    totals = {"teams": [{"team": {"id": "9"}, "statistics": statistics}]}
    assert shots_of(summary(plays=heaves, boxscore=totals)).uncertain.tolist() == [False, True]
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("fields", "player"),
    [
        ({"text": "Al One makes layup"}, "Al One"),
        (
            {"text": "Layup.", "shootingPlay": True, "athlete": {"id": "7", "name": "Al B. One"}},
            "Al B. One",
        ),
    ],
)
def test_a_flat_page_without_types(fields, player):
    data = replies.flat_page_data()
    listed = data["page"]["content"]["gamepackage"]["pbp"]["plays"][0]
    listed |= fields | {"type": None}
    shot = shots_of(replies.page(data)).iloc[0]
    assert (shot.player, shot.action, shot.made, shot.uncertain) == (player, "layup", True, False)


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (summary(plays=[]), "has no plays"),
        (summary(plays=[play(shootingPlay=False)]), "has no shots"),
        (summary(plays=[play(clock={"displayValue": "7:99"})]), "play 40011 clock"),
        ({"header": {}}, "has no plays"),
        ({"game": {"actions": []}}, "has no plays"),
        ("video,time_s\na.mp4,3", "nor a table with the columns"),
        ("<file><ALL_INSTANCES/></file>", "Sportscode.*whodunk import"),
        ([{"actionType": "2pt"}], "JSON of another kind"),
        ({"images": []}, "JSON of another kind"),
        ({"code": 404, "message": "gone"}, "error 404"),
        ("<html><div id='gp-quarter-1'></div></html>", "old ESPN page.*game id"),
        ("<html>Checking your browser</html>", "without game data"),
        (encoded(summary())[:-9], "cut off"),
        ("", "cut off"),
        ("7", "not a play-by-play"),
        pytest.param("[" * 100_000, "damaged", id="deep"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_what_is_no_game_is_named(reply, message):
    with pytest.raises(UserError, match=f"game.json.*{message}"):
        shots_of(reply)


def test_files_that_are_missing_or_too_large(tmp_path):
    path = tmp_path / "game.json"
    with pytest.raises(UserError, match="Cannot read"):
        load_shots(str(path))
    with path.open("wb") as file:
        file.truncate(MAX_REPLY_BYTES * 100)
    with pytest.raises(UserError, match="limit of 20 MB"):
        load_shots(str(path))


def test_the_command_prints_text_as_text(tmp_path):
    reply = summary(plays=[play(kind="Dunk Shot", text="=Al makes dunk", scoringPlay=True)])
    (tmp_path / "game.json").write_bytes(encoded(reply))
    assert CliRunner().invoke(app, ["plays", str(tmp_path / "game.json")]).stdout.splitlines() == [
        "play_id,period,clock_s,team,player,action,made,text,uncertain,doubt,number",
        "40011,1,704.0,GS,'=Al,dunk,True,'=Al makes dunk,False,,",
    ]


@given(st.integers(0, 20), st.integers(0, 599))
def test_clocks_as_espn_writes_them(minutes, tenths):
    assert parse_clock(f"{minutes}:{tenths // 10:02}") == 60 * minutes + tenths // 10
    assert parse_clock(f"{tenths / 10}") == tenths / 10


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


def places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def check_is_sound_or_refused(reply):
    with contextlib.suppress(UserError):
        shots = shots_of(reply)
        assert shots.play_id.is_unique
        assert shots.clock_s.between(0, 6000).all()
        assert (shots.period >= 1).all()
        shots.to_csv().encode()


@pytest.mark.parametrize("is_page", [False, True])
@given(data=st.data())
def test_any_field_may_be_damaged(is_page, data):
    reply = copy.deepcopy(replies.page_data() if is_page else summary())
    for _ in range(data.draw(st.integers(1, 3))):
        found = list(places(reply))
        parent, key = found[data.draw(st.integers(0, len(found) - 1))]
        parent[key] = data.draw(JSON)
    check_is_sound_or_refused(replies.page(reply) if is_page else reply)


@given(st.sampled_from(list(FORMATS)), st.integers(0, 1500), st.integers(0, 40), st.binary())
def test_any_bytes_may_be_damaged(name, start, length, noise):
    reply = encoded(FORMATS[name])
    check_is_sound_or_refused(reply[:start] + noise + reply[start + length :])


@given(st.sampled_from(["summary", "cdn"]), st.integers(1, 900))
def test_a_cut_off_reply_never_passes(name, lost):
    with pytest.raises(UserError):
        shots_of(encoded(FORMATS[name])[:-lost])
