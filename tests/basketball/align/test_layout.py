import pytest

from whodunk.basketball.scoreboard.layout import find_layouts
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


def texts_in(box, found):
    return [w.text for w in found if box[0] < w.x < box[2] and box[1] < w.y < box[3]]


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
    (layout,) = find_layouts(found)
    boxes = layout.clock, layout.period, *layout.scores
    assert [texts_in(box, found) for box in boxes] == [["7:42"], ["3rd"], ["58"], ["61"]]
