import pandas as pd
import pytest

from whodunk.errors import UserError
from whodunk.sheets import grid, read_sheets
from whodunk.sheets.files import file_problems

CLEAN = {
    "videos": "video,split,game,plays\na.mp4,train,007,401\nb.mp4,test,B,\n",
    "events": "video,time_s,action,play_id\na.mp4,3723.5,three-point,0012\nb.mp4,1.25,dunk,\n",
    "boxes": "video,time_s,x1,y1,x2,y2,visible\na.mp4,1.5,10.5,20,30,40,1\nb.mp4,2,,,,,0\n",
}


def read(folder, change=lambda text: text, **others):
    for name, text in (CLEAN | others).items():
        (folder / f"{name}.csv").write_bytes(change(text).encode())
    return read_sheets(folder)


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
        ("dunk", "", "row 3: `action` is empty"),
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
    monkeypatch.setattr(grid, "MOST_BYTES", 10)
    with pytest.raises(UserError, match="over the limit"):
        read_sheets(tmp_path)


@pytest.mark.parametrize(
    "twin", ["https://www.espn.com/nba/game/_/gameId/401585607", "401585607.json"]
)
def test_one_espn_game_cannot_be_in_both_splits(tmp_path, twin):
    with pytest.raises(UserError, match="also the play-by-play of another game"):
        read(tmp_path, videos=f"video,split,plays\na.mp4,train,401585607\nb.mp4,test,{twin}\n")


def test_grouped_digits_and_decomposed_accents(tmp_path):
    (tmp_path / "\u00e9.mp4").touch()
    videos = 'video,split,plays,action\n\u00e9.mp4,train,"401,585,607",pass\u00e9\n'
    events = "video,time_s,action\ne\u0301.mp4,1,passe\u0301\n"
    sheets = read(tmp_path, videos=videos, events=events, boxes="video,x1\n")
    assert sheets.videos.plays.tolist() == ["401585607"]
    assert sheets.events.loc[0, ["video", "action"]].tolist() == ["\u00e9.mp4", "pass\u00e9"]


def test_a_point_between_semicolons_may_group_thousands(tmp_path):
    with pytest.raises(UserError, match=r"row 3: time_s '1\.250' could be thousands"):
        read(tmp_path, events="video;time_s;action\na.mp4;980;dunk\na.mp4;1.250;dunk\n")


@pytest.mark.parametrize(("second", "copied"), [(b"same", True), (b"else", False)])
def test_a_copy_of_a_video_cannot_be_in_the_other_split(tmp_path, second, copied):
    (tmp_path / "a.mp4").write_bytes(b"same")
    (tmp_path / "b.mp4").write_bytes(second)
    problems = "".join(file_problems(read(tmp_path)))
    assert ("row 3: b.mp4 repeats a.mp4 of the other split" in problems) == copied
