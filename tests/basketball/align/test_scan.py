import io

import numpy as np
import pandas as pd
import pytest
from basketball.align.broadcast import film, minutes, picture
from typer.testing import CliRunner

from whodunk.apps.cli import app
from whodunk.basketball.scoreboard.scan import read_clock
from whodunk.basketball.scoreboard.timemap import fit_map
from whodunk.basketball.settings import AlignSettings
from whodunk.errors import UserError

TICKER = (400, 335, 12, "CHI 47   NYK 32   2ND 7:11")


def board(clock, x=40, y=300, period="3rd"):
    return x, y, 22, f"OAK  58    ASH  61    {period}   {clock}   14"


def seconds_of(path, **settings):
    return fit_map(read_clock(path, AlignSettings(**settings))).each_second().set_index("time_s")


def test_a_game_with_a_stop_an_advert_with_a_ticker_and_a_new_graphic(tmp_path):
    def clock_at(time_s):
        return np.interp(time_s, [0, 9.3, 22.5, 40], [400.45, 391.15, 391.15, 373.65])

    def frame(time_s):
        place = {"x": 200, "y": 20} if time_s > 19 else {}
        shown = [] if 13.5 < time_s < 19.5 else [board(minutes(clock_at(time_s)), **place)]
        return picture(time_s, [TICKER, *shown])

    readings = read_clock(film(tmp_path / "game.mp4", 36, frame), AlignSettings())
    timemap = fit_map(readings)
    seconds = timemap.each_second()
    assert seconds.time_s.tolist() == [*range(14), *range(20, 37)]
    assert seconds.clock_s.tolist() == (clock_at(seconds.time_s) // 1).tolist()
    assert seconds.drop(columns=["time_s", "clock_s"]).drop_duplicates().to_numpy().tolist() == [
        [3, 58, 61]
    ]
    for time_s in (5, 30):
        assert timemap.piece_at(time_s).clock_at(time_s) == pytest.approx(clock_at(time_s), abs=0.2)
    assert len(readings) < 90  # of 360 frames


def test_the_command_reads_tenths_in_overtime_beside_a_shot_clock(tmp_path):
    def frame(time_s):
        return picture(
            time_s,
            [
                (
                    40,
                    300,
                    22,
                    f"OAK  101    ASH  99    OT   {34.6 - time_s:.1f}   {4.3 - time_s:.1f}",
                )
            ],
        )

    result = CliRunner().invoke(app, ["clock", str(film(tmp_path / "end.mp4", 2.5, frame))])
    assert result.stdout.startswith("time_s,period,clock_s")
    rows = pd.read_csv(io.StringIO(result.stdout))
    assert (rows.clock_s.tolist(), set(rows.period)) == ([34.6, 33.6, 32.6], {5})


def test_a_shot_clock_that_stands_like_a_score_is_dropped_when_it_counts_down(tmp_path):
    def frame(time_s):
        text = f"OAK  58    ASH  61    SHOT  {int(20.5 - time_s)}"
        texts = [(30, 300, 19, text[:7]), (140, 298, 26, text[11:])]
        return picture(time_s, [*texts, (420, 300, 20, f"3rd   {minutes(400.5 - time_s)}")])

    seconds = seconds_of(film(tmp_path / "game.mp4", 4, frame))
    assert seconds.drop(columns="clock_s").drop_duplicates().to_numpy().tolist() == [[3, 58, 61]]


def test_a_bare_period_and_a_clock_with_an_apostrophe(tmp_path):
    def frame(time_s):
        return picture(time_s, [board(minutes(119.5 - time_s).replace(":", "'"), period="2")])

    assert seconds_of(film(tmp_path / "game.mp4", 2.5, frame)).loc[1].tolist() == [2, 118, 58, 61]


def test_a_bare_clock_is_no_scoreboard_until_the_setting_says_so(tmp_path):
    path = film(
        tmp_path / "arena.mp4", 1.5, lambda t: picture(t, [(300, 40, 22, minutes(90.5 - t))])
    )
    assert seconds_of(path).empty
    assert seconds_of(path, scoreboard=(100, 20, 600, 90)).clock_s[1] == 89
    with pytest.raises(UserError, match="640x360"):
        seconds_of(path, scoreboard=(0, 600, 700, 720))


@pytest.mark.parametrize("region", ["1,2,3", "9,9,5,20", "a,b,c,d", "-1,0,5,5", ""])
def test_a_bad_region_is_refused(region):
    result = CliRunner().invoke(app, ["clock", "game.mp4", "--scoreboard", region])
    assert isinstance(result.exception, UserError)
    assert "corners" in str(result.exception)
