import pytest
from hypothesis import given
from hypothesis import strategies as st

from whodunk.basketball.scoreboard.notation import (
    parse_bare_period,
    parse_clock,
    parse_period,
    parse_score,
)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("12:00", 720),
        ("4TH 7:42 24", 462),
        ("7:4224", 462),
        ("7:42:24", 462),
        ("Q12:03", 123),
        (":08.9", 8.9),
        ("8.9", 8.9),
        ("0:08.9", 8.9),
        ("4.3 7:42", 462),
        ("4.3 34.6", 34.6),
        ("19:59", 1199),
        ("1'59", 119),
        ('1\N{RIGHT SINGLE QUOTATION MARK}59"', 119),
        ("1.59", 119),
        ('8"4', 8.4),
        (":08.45", 8.4),
    ],
)
def test_clocks(text, seconds):
    assert parse_clock(text).seconds == pytest.approx(seconds)


@pytest.mark.parametrize("text", ["", ":24", "24", "7:30 PM", "2:61", "21:00", "$9.99"])
def test_what_is_no_game_clock(text):
    assert parse_clock(text) is None


@pytest.mark.parametrize(
    ("period", "texts"),
    [
        (1, ["1st", "1ST", "1st Qtr", "Q1", "1Q", "19 1st", "1ST HALF", "lst"]),
        (
            2,
            [
                "2nd Qtr",
                "Q2 1:03",
                "2H",
                "2º",
                "2°09:09",
                "2ème",
                "2C",
                "PERIOD 2",
                "2. Viertel",
                "第2节",
            ],
        ),
        (4, ["FOURTH QTR", "4TH7:42"]),
        (5, ["OT", "0T", "OT 2:00", "OT2:00", "OVERTIME"]),
        (6, ["2OT", "OT2", "2nd OT"]),
        (
            None,
            [
                "",
                "SHOT",
                "TOTAL",
                "HOT",
                "NORTH",
                "7:42",
                "SECONDS",
                "FIRSTROUND",
                "2",
                "72°",
                "3PT",
            ],
        ),
    ],
)
def test_periods(period, texts):
    assert [parse_period(text) for text in texts] == [period] * len(texts)


def test_a_bare_digit_is_a_period_only_up_to_four():
    texts = ["2", "2 |", "03", "2No", "3/4", "OT", "5", "14", ":04", "4.3", ""]
    assert [*map(parse_bare_period, texts)] == [2, 2, 3, 2, 3, 5, *[None] * 5]


def test_scores():
    assert [*map(parse_score, ["107", "|9", "O", "112 2", "", "1993"])] == [
        107,
        9,
        0,
        112,
        None,
        None,
    ]


@given(
    st.integers(0, 1200),
    st.sampled_from(["", "4TH ", "OT ", "Q2 "]),
    st.sampled_from(["", " 24", "24", " :07", " 4.3"]),
)
def test_any_clock_reads_back_among_its_neighbours(seconds, before, after):
    clock = parse_clock(f"{before}{seconds // 60}:{seconds % 60:02}{after}")
    assert (clock.seconds, clock.step_s) == (seconds, 1)


@given(st.integers(0, 599), st.sampled_from(["{:.1f}", ":{:04.1f}", "0:{:04.1f}"]))
def test_any_last_minute_reads_back(tenths, style):
    clock = parse_clock(style.format(tenths / 10))
    assert (clock.seconds, clock.step_s) == (pytest.approx(tenths / 10), 0.1)


@given(st.text() | st.text("0123456789:. OTQ²٣"))
def test_any_text_gives_a_possible_value_or_none(text):
    clock = parse_clock(text)
    assert clock is None or 0 <= clock.seconds <= 1200
    assert 1 <= (parse_period(text) or 1) <= 13
    assert 0 <= (parse_score(text) or 0) < 200
