import pytest

from whodunk.errors import UserError
from whodunk.io.files import safe_name
from whodunk.io.sheets.roster import project_roster, read_roster

ONE_GAME = """team,kit,number,player
Hawks,light,0,Ann
Hawks,,00,Bea
Hawks,,7,Cleo
Owls,dark,7,Dot
Owls,dark,23,Éva
"""
SEASON = """game,team,kit,number,player
,Hawks,,7,Cleo
,Owls,,7,Dot
,Larks,,7,Fay
week 1,Hawks,light
week 1,Owls,dark
week 2,Hawks,dark
week 2,Larks,,7,Gus
week 3,Hawks,dark
"""


@pytest.fixture
def roster(tmp_path):
    def read(text):
        (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
        return read_roster(tmp_path / "roster.csv")

    return read


@pytest.mark.parametrize(
    ("kit", "number", "names"),
    [
        ("light", "0", ("Hawks", "Ann")),
        ("light", "00", ("Hawks", "Bea")),
        ("dark", "7", ("Owls", "Dot")),
        ("dark", "", ("Owls", "")),
        ("dark", "0", ("Owls", "")),
        ("", "23", ("Owls", "Éva")),
        ("", "7", ("", "")),
        ("", "", ("", "")),
    ],
)
def test_a_name_is_given_only_where_one_fits(roster, kit, number, names):
    assert roster(ONE_GAME).lineup("any").names(kit, number) == names


@pytest.mark.parametrize(
    ("game", "kit", "names"),
    [
        ("Week_1", "dark", ("Owls", "Dot")),
        (safe_name("week 1"), "light", ("Hawks", "Cleo")),
        ("week 2", "dark", ("Hawks", "Cleo")),
        ("week 2", "light", ("Larks", "Gus")),
        ("week 3", "dark", ("Hawks", "Cleo")),
        ("week 3", "light", ("", "")),
        ("week 4", "light", ("", "")),
    ],
)
def test_a_game_has_its_own_teams_and_kits(roster, game, kit, names):
    assert roster(SEASON).lineup(game).names(kit, "7") == names


def test_a_video_is_a_game_outside_a_project(roster):
    assert roster(SEASON).video_lineup("films/week 1.mp4").names("dark", "7") == ("Owls", "Dot")


def test_a_rival_who_is_not_listed_gets_no_name_and_may_have_any_number(roster):
    lineup = roster("team,kit,number,player\nHawks,light,7,Cleo\n").lineup("any")
    assert [lineup.names(kit, "7") for kit in ("dark", "")] == [("", "")] * 2
    assert [lineup.numbers(kit) for kit in ("light", "dark", "")] == [{"7"}, set(), set()]


def test_one_game_does_not_make_a_rival_of_another_listed_team(roster):
    lineup = roster(SEASON.replace(",Larks,,7,Fay\n", "")).lineup("week 3")
    assert lineup.names("light", "7") == ("", "")


def test_a_shared_number_or_kit_names_nobody(roster):
    assert roster(ONE_GAME + "Owls,,7,Flo\n").lineup("").names("dark", "7") == ("Owls", "")
    assert roster(ONE_GAME.replace("dark", "light")).lineup("").names("light", "7") == ("", "")


def test_cells_as_people_type_them(roster):
    text = "Team;Kit;Number;Player\nHawks;White;#07;Cleo\nhawks ;;'00;Bea\nHAWKS.;;3,0;Al\n"
    lineup = roster("Our league\n\n" + text).lineup("")
    assert lineup.kits == {"Hawks": "light"}
    assert lineup.players == {"Hawks": {"7": "Cleo", "00": "Bea", "3": "Al"}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("team,kit\nHawks,red\n", "row 2: kit 'red' is not a kit"),
        ("team,number\nHawks,123\n", "row 2: number '123' is not a shirt's number"),
        ("team,number,name\nHawks,1,Ann\n", "put that in `player`"),
        ("team,No.,player\nHawks,1,Ann\n", "put that in `number`"),
        ("team,#,player\nHawks,1,Ann\n", "players but no numbers"),
        ("number,player\n1,Ann\n", "no header row with a `team` column"),
        ("team,kit\n", "no `kit` and no `number`"),
    ],
)
def test_a_fault_is_named(roster, text, message):
    with pytest.raises(UserError, match=message):
        roster(text)


def test_a_project_needs_no_roster_but_reads_one_whole(tmp_path, roster):
    assert project_roster(tmp_path, ["g"]) is None
    (tmp_path / "Roster.xlsx").touch()
    with pytest.raises(UserError, match=r"Roster\.xlsx is not read"):
        project_roster(tmp_path, ["g"])
    roster(SEASON)
    games = [safe_name(f"week {n}") for n in (1, 2, 3)]
    assert len(project_roster(tmp_path, games).rows) == 8
    with pytest.raises(UserError, match="row 9: no video is of the game week 3"):
        project_roster(tmp_path, games[:2])
