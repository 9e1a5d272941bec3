import pytest

from whodunk.io.sheets import read_sheets
from whodunk.project.config import Config
from whodunk.project.labelling import label_problems
from whodunk.project.sport_choice import settle_sport


def settled(folder, rows, **settings):
    (folder / "videos.csv").write_text("video,split\na.mp4,test\nb.mp4,test\n")
    (folder / "events.csv").write_text("video,time_s,action,within_s,drop\n" + rows)
    sheets = read_sheets(folder)
    config, _ = settle_sport(Config(results=folder / "results", **settings), sheets)
    return config.find_shots, bool(config.model), list(label_problems(config, sheets))


@pytest.mark.parametrize(
    ("rows", "finds", "applies"),
    [
        ("", True, True),
        ("a.mp4,1,dunk,,1\na.mp4,2,,,\n", True, True),
        ("a.mp4,1,,3,\nb.mp4,1,,3,\n", False, True),
        ("a.mp4,1,dunk,,\nb.mp4,1,dunk,,1\n", False, False),
    ],
)
def test_the_sheets_say_where_events_come_from(tmp_path, rows, finds, applies):
    assert settled(tmp_path, rows) == (finds, applies, [])


def test_rows_correct_a_project_that_found_its_shots_and_no_other(tmp_path):
    rows = "a.mp4,1,dunk,,\na.mp4,2,,,\n"
    unnamed, unlabelled = settled(tmp_path, rows)[2]
    assert "row 3: `action` is empty" in unnamed and "find_shots: true" in unnamed
    assert "b.mp4 has no plays" in unlabelled and "find_shots: true" in unlabelled
    assert settled(tmp_path, rows, find_shots=True) == (True, True, [])
    (tmp_path / "results/shots").mkdir(parents=True)
    assert settled(tmp_path, rows) == (True, True, [])


def test_another_sport_has_no_finder(tmp_path):
    problems = settled(tmp_path, "a.mp4,1,kick,2,\nb.mp4,1,kick,,\n", find_shots=True)[2]
    assert ["only for basketball" in problem for problem in problems] == [True, True]
