import os
import re

import pandas as pd
import pytest

from whodunk.errors import UserError
from whodunk.io.sheets import grid, read_good_rows, read_sheets
from whodunk.project.files import file_problems
from whodunk.project.sports import BUILT_IN_ACTIONS

CLEAN = {
    "videos": "video,split,game,plays\na.mp4,train,007,401\nb.mp4,test,B,\n",
    "events": "video,time_s,action,play_id\na.mp4,3723.5,three-point,0012\nb.mp4,1.25,dunk,\n",
    "boxes": "video,time_s,x1,y1,x2,y2,visible\na.mp4,1.5,10.5,20,30,40,1\nb.mp4,2,,,,,0\n",
}


def read(folder, change=lambda text: text, **others):
    for name, text in (CLEAN | others).items():
        (folder / f"{name}.csv").write_bytes(change(text).encode())
    return read_sheets(folder, BUILT_IN_ACTIONS)


def test_clean_values(tmp_path):
    sheets = read(tmp_path)
    assert sheets.videos.game.tolist() == ["007", "B"]
    assert sheets.events.loc[0, ["time_s", "play_id", "game"]].tolist() == [3723.5, "0012", "007"]
    assert sheets.boxes.visible.tolist() == [True, False]


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.replace(",", ";").replace(".", ",").replace(",mp4", ".mp4"),
        lambda t: t.replace(",", "\t"),
        lambda t: "\ufeff" + t.replace("\n", "\r\n"),
        lambda t: t.replace("\n", "\r"),
        lambda t: t.replace("video,", "VIDEO,").replace("time_s", "Time (s)").replace("tr", "TR"),
        lambda t: t.replace(",", " , ").replace("\n", "\u00a0\n"),
        lambda t: t.replace("\n", "\n\n,,,\n"),
        lambda t: "My season, 2026\n\n" + t,
        lambda t: "sep=;\n" + t.replace(",", ";"),
        lambda t: t.replace("\n", ",note\n"),
        lambda t: t.replace("3723.5", "1:02:03.5").replace("1.25", "0:01.25"),
        lambda t: t.replace("3723.5", '"3,723.5"').replace(",401", ",401.0"),
        lambda t: t.replace("three-point", "Three Point").replace("dunk", "DUNK"),
        lambda t: t.replace(",1\n", ",TRUE\n").replace("a.mp4,1.5", "./a.mp4,1.5"),
    ],
)
def test_a_sheet_as_people_save_it_reads_as_the_clean_one(tmp_path, change):
    clean, changed = read(tmp_path), read(tmp_path, change)
    for name in CLEAN:
        frames = (getattr(sheets, name).drop(columns="row") for sheets in (clean, changed))
        pd.testing.assert_frame_equal(*frames)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.25", '"1,250"', "events.csv, row 3: time_s '1,250' could be thousands"),
        ("10.5", "10,5", "boxes.csv, row 2: has more cells"),
        ("1.25", "soon", "events.csv, row 3: time_s 'soon' is not a number"),
        ("1.25", "nan", "is not a number"),
        ("1.25", "-1", "is not a time"),
        ("1.25", "", "row 3: `time_s` is empty"),
        ("b.mp4", "b\0.mp4", "is not UTF-8 text"),
        ("0012", "4.01585E+11", "has lost digits"),
        ("test", "val", "videos.csv, row 3: split 'val'"),
        ("test,B", "test,007", "game 007 is in both splits"),
        ("test,B,", "test,B,401", "also the play-by-play of another game"),
        ("b.mp4,test", "./a.mp4,test", "listed twice"),
        ("b.mp4,1.25", "c.mp4,1.25", "c.mp4 is not in videos.csv"),
        ("10.5,20,30", "40,20,30", "boxes.csv, row 2: x2 and y2 must exceed"),
        ("10.5,20,30,40", ".1,.2,.3,.4", "fractions of the frame"),
        (",,,,,0", ",,,,,1", "a corner is missing"),
        (",split", ",set", "no `split` column"),
        ("video,", "file,", "no header row"),
        ("three-point", '"three-point', "open quote"),
    ],
)
def test_a_fault_is_named(tmp_path, old, new, message):
    with pytest.raises(UserError) as error:
        read(tmp_path, lambda text: text.replace(old, new))
    assert message in str(error.value)


def test_other_encodings_and_huge_sheets_are_refused(tmp_path, monkeypatch):
    read(tmp_path)
    (tmp_path / "events.csv").write_text(CLEAN["events"], encoding="utf-16")
    with pytest.raises(UserError, match="Save it as 'CSV UTF-8'"):
        read_sheets(tmp_path)
    monkeypatch.setattr(grid, "MAX_BYTES", 10)
    with pytest.raises(UserError, match="over the limit"):
        read_sheets(tmp_path)


@pytest.mark.parametrize(
    "twin", ["https://www.espn.com/nba/game/_/gameId/401585607", "401585607.json"]
)
def test_one_espn_game_cannot_be_in_both_splits(tmp_path, twin):
    with pytest.raises(UserError, match="also the play-by-play of another game"):
        read(tmp_path, videos=f"video,split,plays\na.mp4,train,401585607\nb.mp4,test,{twin}\n")


@pytest.mark.parametrize("present", ["\u00e9.mp4", "another.mp4"])
def test_grouped_digits_and_decomposed_accents(tmp_path, present):
    (tmp_path / present).touch()
    videos = 'video,split,plays,action\n\u00e9.mp4,train,"401,585,607",pass\u00e9\n'
    events = "video,time_s,action\ne\u0301.mp4,1,passe\u0301\n"
    sheets = read(tmp_path, videos=videos, events=events, boxes="video,x1\n")
    assert sheets.videos.plays.tolist() == ["401585607"]
    assert sheets.events.loc[0, ["video", "action"]].tolist() == ["\u00e9.mp4", "pass\u00e9"]


def test_a_point_between_semicolons_may_group_thousands(tmp_path):
    with pytest.raises(UserError, match=r"row 3: time_s '1\.250' could be thousands"):
        read(tmp_path, events="video;time_s;action\na.mp4;980;dunk\na.mp4;1.250;dunk\n")


@pytest.mark.parametrize(
    "twin", ["Ma\u0301laga 1", "MÁLAGA 1", "Málaga\u00a0 1", "\u200bMálaga 1", "Málaga_\uff11"]
)
def test_spellings_of_one_name_are_one_game(tmp_path, twin):
    with pytest.raises(UserError, match="is in both splits"):
        read(tmp_path, videos=f"video,split,game\na.mp4,train,Málaga 1\nb.mp4,test,{twin}\n")


def test_numbers_that_differ_in_their_separators_are_two_games(tmp_path):
    videos = "video,split,game,plays\na.mp4,train,1-11,401\nb.mp4,test,11-1,\n"
    assert read(tmp_path, videos=videos).videos.game.tolist() == ["1-11", "11-1"]


def test_decomposed_teams_actors_and_folders(tmp_path):
    (tmp_path / "\u00e9").mkdir()
    (video := tmp_path / "\u00e9" / "o\u0301.mp4").touch()
    videos = "video,split,team\n\u00e9/\u00f3.mp4,train,San Jose\u0301\n"
    boxes = "video,frame,visible,actor\ne\u0301/o\u0301.mp4,1,0,Jose\u0301\n"
    sheets = read(tmp_path, videos=videos, events="video,time_s\n", boxes=boxes)
    assert sheets.videos.loc[0, ["path", "team"]].tolist() == [str(video), "San Jos\u00e9"]
    assert sheets.boxes.actor.tolist() == ["Jos\u00e9"]


@pytest.mark.parametrize(
    ("column", "typed"),
    [
        *(("time_s", name) for name in ("time", "Time (sec)", "timestamp", "seconds", "tiem_s")),
        *(("game", name) for name in ("game_id", "GameID", "Game name", "match", "gmae", "games")),
        *(("plays", name) for name in ("play", "pbp", "espn_id", "Play-by-play")),
        *(("play_id", name) for name in ("playid", "play", "Play No.")),
        *(("visible", name) for name in ("visable", "is_visible", "hidden")),
        ("action", "actions"),
    ],
)
def test_a_misnamed_column_is_refused(tmp_path, column, typed):
    with pytest.raises(UserError) as error:
        read(tmp_path, lambda text: text.replace(column, typed))
    expected = f"the column `{grid.column_name(typed)}` is not read.*put that in `{column}`"
    assert all(re.search(expected, line) for line in str(error.value).splitlines())


@pytest.mark.parametrize(
    ("sheet", "text", "meant"),
    [
        ("videos", "video,split,game,game_id\na.mp4,train,,7\nb.mp4,test,,7\n", "game"),
        ("events", "video,frame,play_id\na.mp4,70,12\n", "time_s"),
        ("events", "video,time_s,time,play_id\na.mp4,1,,12\na.mp4,,2,13\n", "time_s"),
        ("boxes", "video,frame_no,visible\na.mp4,3,0\n", "frame"),
        ("boxes", "video,frame,visible,track_id\na.mp4,3,0,1\n", "actor"),
    ],
)
def test_a_column_that_stands_in_for_another_is_refused(tmp_path, sheet, text, meant):
    with pytest.raises(UserError, match=f"put that in `{meant}`"):
        read(tmp_path, **{sheet: text})


@pytest.mark.parametrize(
    "own",
    [
        *("made", "number", "kit", "kind", "complete", "player", "players", "player_id", "notes"),
        *("name", "id", "date", "game_date", "game_clock", "play_type", "period", "my_time"),
    ],
)
def test_columns_of_the_users_own_are_allowed(tmp_path, own):
    sheets = read(
        tmp_path,
        videos=f"video,split,{own}\na.mp4,train,1\n",
        events=f"video,time_s,action,team,time,{own}\na.mp4,2,dunk,LAL,11:59,1\n",
        boxes=f"video,frame,visible,time,{own}\na.mp4,3,0,0.1,1\n",
    )
    assert (sheets.events.time_s.tolist(), sheets.boxes.frame.tolist()) == ([2], [3])


def problems_of(folder):
    for name in ("a.mp4", "b.mp4", "401"):
        (folder / name).touch()
    problems = []
    sheets = read_good_rows(folder, problems)
    return [*problems, *file_problems(sheets)]


@pytest.mark.parametrize(
    "name",
    [
        *("boxes.xlsx", "boxes.csv.txt", "boxes.csv.csv", "box.csv", "boxes (1).csv", "boxes"),
        *("Season - Boxes.csv", "event.csv", "events.numbers"),
    ],
)
def test_a_misnamed_sheet_is_refused_unless_the_true_one_has_rows(tmp_path, name):
    read(tmp_path)
    (tmp_path / name).touch()
    assert problems_of(tmp_path) == []
    read(tmp_path, **{"events" if "event" in name else "boxes": "video,time_s\n"})
    (problem,) = problems_of(tmp_path)
    assert f"{name} is not read" in problem


def test_a_sheet_in_other_letters_is_read_or_refused(tmp_path):
    read(tmp_path)
    (tmp_path / "boxes.csv").rename(tmp_path / "Boxes.csv")
    is_read = len(read_sheets(tmp_path).boxes) == 2  # where the file system ignores case
    assert ("Boxes.csv is not read" in "".join(problems_of(tmp_path))) != is_read


def test_other_files_are_not_taken_for_sheets(tmp_path):
    read(tmp_path, boxes="video,x1\n")
    for name in ("balls.csv", "boxes.xml", "~$boxes.xlsx", "._boxes.csv", "predicted_boxes.csv"):
        (tmp_path / name).touch()
    (tmp_path / "boxes").mkdir()
    assert problems_of(tmp_path) == []


def test_a_workbook_that_is_newer_than_its_sheet_is_mentioned(tmp_path, caplog):
    read(tmp_path)
    os.utime(tmp_path / "boxes.csv", (0, 0))
    (tmp_path / "boxes.xlsx").touch()
    assert problems_of(tmp_path) == []
    assert "boxes.xlsx is newer than boxes.csv" in caplog.text


def test_a_misnamed_list_of_videos_is_pointed_out(tmp_path):
    (tmp_path / "Videos.xlsx").touch()
    with pytest.raises(UserError, match=r"Save Videos\.xlsx under that name"):
        read_sheets(tmp_path)


def test_a_game_without_a_name_has_its_files_stem(tmp_path):
    rows = [
        "/a/long/way/BOS at NY.mp4,train,,",
        "b\\one.mp4,test,,logs/night.json",
        "c.mp4,test,,7",
    ]
    videos = "\n".join(["video,split,game,plays", *rows])
    games = read(tmp_path, videos=videos, events="video,time_s", boxes="video,time_s").videos.game
    assert games.tolist() == ["BOS-at-NY", "night", "7"]


def test_games_of_one_stem_stay_apart(tmp_path):
    rows = ["2023/final.mp4,train,", "2024/Final.mp4,test,", "semi.mp4,train,", "b.mp4,test,semi"]
    videos = "\n".join(["video,split,game", *rows])
    games = read(tmp_path, videos=videos, events="video,time_s", boxes="video,time_s").videos.game
    assert (games.str.casefold().nunique(), games[3]) == (4, "semi")
    assert games[0].startswith("2023-final-mp4-")
