import pytest

from whodunk.basketball.scoreboard.layout import find_clocks, find_layout
from whodunk.basketball.scoreboard.ocr import Word


def words(*lines):
    """Lines of text on a grid whose characters are 10 pixels wide and 20 high."""
    found = []
    for row, line in enumerate(lines):
        column = 0
        for text in line.split(" "):
            if text:
                found.append(
                    Word(text, 10 * column, 20 * row, 10 * (column + len(text)), 20 * row + 20)
                )
            column += len(text) + 0.9
    return found


def parts_of(found):
    (clock,) = find_clocks(found)
    layout = find_layout(clock, found)
    boxes = filter(None, [layout.clock, layout.period, *(score.box for score in layout.scores)])
    return [" ".join(w.text for w in found if a < w.x < c and b < w.y < d) for a, b, c, d in boxes]


@pytest.mark.parametrize(
    "lines",
    [
        ["OAK 58   ASH 61   3rd 7:42 14"],
        ["OAK 58   3rd 7:42   61 ASH", "             14"],
        ["3rd   7:42  14", "OAK 58  ASH 61"],
        ["OAK 58  7:42", "ASH 61  3rd 14"],
        ["OAK 58  ASH 61  3rd   7:42", "                     1st ROUND"],
        ["OAK 58   ASH 61   3rd 7:42 4.3"],
    ],
)
def test_the_period_and_scores_are_found_wherever_they_stand(lines):
    found = words(*lines)
    assert parts_of(found) == ["7:42", "3rd", "58", "61"]


@pytest.mark.parametrize(
    ("lines", "parts"),
    [
        (["OAK 58   ASH 61   3 7:42 4"], "3 58 61"),
        (["OAK 0   ASH 2   1 7:42 14"], "1 0 2"),
        (["OAK 58   ASH 61   2º 1'59 14"], "2º 58 61"),
        (["OAK 58   ASH 61   03 7:42 :24"], "03 58 61"),
        (["OAK 58   ASH 61   7:42  PERIOD 3"], "3 58 61"),
        (["OAK 58   ASH 61   7:42 4"], "58 61"),
        (["OAK 0   ASH 2 7:42"], "0 2"),
        (["OAK 25      ASH 64 2nd 8:58  30"], "2nd 25 64"),
        (["OAK 22    ASH 44", "2nd    6:32   17"], "2nd 22 44"),
        (["OAK       ASH 44", "2nd    6:32   17"], "2nd"),
        (["OAK 10  1st 1:53 25  18 ASH"], "1st 10 18"),
        (["OAK 58 FOULS 3   ASH 61 FOULS 4   3rd 7:42"], "3rd 58 61"),
    ],
)
def test_bare_periods_fouls_and_shot_clocks_are_told_from_scores(lines, parts):
    assert parts_of(words(*lines))[1:] == parts.split()


@pytest.mark.parametrize(("height", "scores"), [(30, ["69", "65"]), (16, [])])
def test_two_scores_in_one_word_are_larger_than_a_record(height, scores):
    clock, pair = Word("4:05", 200, 0, 240, 20), Word("69-65", 50, 0, 120, height)
    assert [score.seen.text for score in find_layout(clock, [pair]).scores] == scores
