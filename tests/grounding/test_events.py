import numpy as np
import pandas as pd
import pytest

from whodunk.errors import UserError
from whodunk.grounding.events import list_events
from whodunk.grounding.merging import merge_events
from whodunk.io.sheets import read_sheets
from whodunk.io.sheets.roster import Lineup
from whodunk.io.video.write import write_video

IDS = ["placed", "moved", "rival", "doubted", "named", "absent", "struck", "twin"]
SHOTS = pd.DataFrame(
    {"play_id": IDS, "action": "layup", "team": "GS", "player": "P", "doubt": "why"}
).assign(period=2, clock_s=65.0, made=True, text="P makes it")
SHOTS = SHOTS.assign(wanted=SHOTS.play_id != "rival", uncertain=SHOTS.play_id.isin(IDS[3:5]))
ALIGNED = pd.DataFrame(
    {
        "play_id": IDS,
        "video": "v.mp4",
        "time_s": [1, 2, 3, 4, 5, np.nan, 7, 8],
        "reason": "no clock",
    }
)


def events_with(folder, rows, aligned=ALIGNED):
    write_video(folder / "v.mp4", np.zeros((10, 16, 16, 3), np.uint8), 1)
    (folder / "videos.csv").write_text("video,split,game,plays\nv.mp4,train,g,401\n")
    (folder / "events.csv").write_text("video,time_s,action,play_id\n" + rows)
    return list_events(read_sheets(folder), "g", SHOTS, aligned).set_index("play_id")


def test_every_play_is_kept_or_has_a_reason(tmp_path):
    rows = "v.mp4,0.2,,moved\nv.mp4,5,dunk,named\nv.mp4,,,struck\nv.mp4,8.2,block,\n"
    events = events_with(tmp_path, rows)
    assert events[events.status == "kept"][["clip", "time_s", "action"]].to_numpy().tolist() == [
        ["g-001", 0.2, "layup"],
        ["g-002", 1, "layup"],
        ["g-003", 5, "dunk"],
        ["g-004", 8.2, "block"],
    ]
    assert events[events.status == "dropped"].reason.to_dict() == {
        "rival": "a shot of the other team",
        "doubted": "its class is uncertain (why); name it in events.csv to keep it",
        "absent": "no clock",
        "struck": "events.csv drops it",
        "twin": "row 5 of events.csv has the same moment",
    }


def test_a_class_without_a_time_keeps_the_play_where_it_was_aligned(tmp_path):
    rows = "v.mp4,,dunk,doubted\nv.mp4,,dunk,absent\nv.mp4,,dunk,twin\nv.mp4,8.2,block,\n"
    events = events_with(tmp_path, rows)
    assert events.loc["doubted", ["status", "time_s", "action"]].tolist() == ["kept", 4, "dunk"]
    assert events.reason["absent"] == "no clock"
    assert events.reason["twin"] == "row 5 of events.csv has the same moment"


@pytest.mark.parametrize(("aligned", "speed"), [(ALIGNED, 1), (ALIGNED.assign(speed=2.0), 2)])
def test_every_event_has_the_speed_of_its_video(tmp_path, aligned, speed):
    events = events_with(tmp_path, "v.mp4,6,,absent\nv.mp4,9,block,\n", aligned)
    assert events.speed[["placed", "absent", ""]].tolist() == [speed] * 3


@pytest.mark.parametrize(
    ("row", "message"),
    [("v.mp4,11,dunk,", "row 2: 11 s is past the end of v.mp4"), ("v.mp4,1,,9", "has no shot 9")],
)
def test_a_wrong_row_is_named(tmp_path, row, message):
    with pytest.raises(UserError, match=message):
        events_with(tmp_path, row)


FOUND = pd.DataFrame(
    {"video": "v.mp4", "time_s": [1.0, 3, 5], "action": ["dunk", "", "layup"], "made": [1, 0, 1]}
).assign(confidence=0.9)


def listed(folder, sheet, plays="", **known):
    write_video(folder / "v.mp4", np.zeros((10, 16, 16, 3), np.uint8), 1)
    (folder / "videos.csv").write_text(f"video,split,game,plays\nv.mp4,train,g,{plays}\n")
    (folder / "events.csv").write_text(sheet)
    return list_events(read_sheets(folder), "g", **known).astype(object).fillna("")


def test_rows_correct_add_and_drop_found_shots(tmp_path):
    sheet = "video,time_s,action,player,made,drop\n"
    sheet += "v.mp4,1.2,,Ann,Missed,\nv.mp4,5.1,,,,1\nv.mp4,8,layup,,,\n"
    events = listed(tmp_path, sheet, found=FOUND, needs_action=False)
    assert events[["time_s", "action", "player", "made", "source", "reason"]].values.tolist() == [
        [1.2, "dunk", "Ann", 0, "sheet", ""],
        [3, "", "", 0, "found", ""],
        [8, "layup", "", "", "sheet", ""],
        [5, "layup", "", 1, "found", "events.csv drops it"],
    ]


def test_a_rough_time_becomes_the_release(tmp_path):
    sheet = "video,time_s,within_s,action,made\n"
    sheet += "v.mp4,0,3,layup,\nv.mp4,1.5,3,,\nv.mp4,3.5,1,,1\nv.mp4,11,2,dunk,\n"
    placed = FOUND.iloc[[0, 0, 1]].assign(rough_s=[0, 1.5, 3.5])
    events = listed(tmp_path, sheet, placed=placed)
    assert events[["time_s", "action", "made", "reason"]].values.tolist() == [
        [1, "layup", 1, ""],
        [1, "layup", 1, "row 3 of events.csv has the same moment"],
        [3, "", 1, "its class is unknown; name it in events.csv to keep it"],
        [11, "dunk", "", "no shot was found within 2 s"],
    ]


def test_details_of_the_sheet_win_over_the_log(tmp_path):
    sheet = "video,time_s,play_id,player,number,clock,drop\n"
    sheet += (
        "v.mp4,,placed,Ann,#00,,\nv.mp4,2.1,,Bo,,10:32:00,\nv.mp4,,struck,,,,1\nv.mp4,8,,,,,y\n"
    )
    events = listed(tmp_path, sheet, "401", shots=SHOTS, aligned=ALIGNED)
    columns = ["time_s", "action", "player", "number", "team", "period", "clock", "made"]
    assert events[events.status == "kept"][columns].values.tolist() == [
        [1, "layup", "Ann", "00", "GS", "2", "1:05", 1],
        [2.1, "layup", "Bo", "", "GS", "2", "10:32", 1],
    ]
    assert set(events.play_id[events.reason == "events.csv drops it"]) == {"struck", "twin"}


def test_a_roster_names_found_and_given_shooters(tmp_path):
    lineup = Lineup({"Owls": "dark", "Jays": "light"}, {"Owls": {"7": "Dot"}, "Jays": {"7": "Fay"}})
    found = FOUND.assign(team=["dark", "light", ""], number=["7", "", "7"])
    sheet = "video,time_s,action,team,number\nv.mp4,8,dunk,Jays,7\n"
    events = listed(tmp_path, sheet, found=found, needs_action=False, lineup=lineup)
    assert events.team.tolist() == ["Owls", "Jays", "", "Jays"]
    assert events.player.tolist() == ["Dot", "", "", "Fay"]


def test_an_event_that_is_struck_out_leaves_its_neighbour(tmp_path):
    events = listed(tmp_path, "video,time_s,action,drop\nv.mp4,1,layup,1\nv.mp4,1.3,dunk,\n")
    assert events[["action", "status"]].values.tolist() == [["dunk", "kept"], ["layup", "dropped"]]


def typed_row(**cells):
    usual = {"row": 2, "video": "a", "play_id": "", "drop": False}
    return usual | dict.fromkeys(["time_s", "within_s"], float("nan")) | cells


def test_another_player_does_not_keep_the_logged_number():
    play = {"play_id": "1", "video": "a", "time_s": 5.0, "player": "Ann", "number": "23"}
    for player, number in [("Bea", ""), ("Ann", "23")]:
        (event,) = merge_events([typed_row(play_id="1", player=player)], [play], [], {})
        assert (event["player"], event["number"]) == (player, number)


def test_an_exact_row_wins_over_a_rough_one_in_either_order():
    rows = [typed_row(time_s=5.3, player="Ann"), typed_row(time_s=6, within_s=2, player="Bea")]
    for ordered in (rows, rows[::-1]):
        events = merge_events(ordered, None, [], {("a", 6): {"time_s": 5.0}})
        assert [(e["time_s"], e["player"]) for e in events if not e["reason"]] == [(5.3, "Ann")]
