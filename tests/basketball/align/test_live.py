"""The rules are tried on scripted readings, and the whole once on a film."""

import math
from types import SimpleNamespace

import pytest
from basketball.align.broadcast import film, minutes, picture

from whodunk.basketball.scoreboard import live, ocr
from whodunk.basketball.scoreboard.live import LiveCheck
from whodunk.basketball.scoreboard.reading import Reading

AWAY = None


def runs(period, clock_s, *scores):
    return lambda elapsed_s: (period, (clock_s - elapsed_s) // 1, 1, *scores)


def stands(period, clock_s, *scores):
    return lambda _: (period, clock_s, 1, *scores)


@pytest.fixture
def scripted(monkeypatch):
    """A check of a video that is made of (seconds, what the scoreboard does)."""

    def make(*scenes):
        def read(_, time_s):
            elapsed_s = time_s
            for length_s, shown in scenes:
                if 0 <= elapsed_s <= length_s and shown:
                    return Reading(time_s, *shown(elapsed_s))
                elapsed_s -= length_s
            return Reading(time_s)

        video = SimpleNamespace(duration_s=sum(s for s, _ in scenes), width=640, height=360)
        monkeypatch.setattr(live, "Video", lambda _: video)
        monkeypatch.setattr(LiveCheck, "_read", read)
        monkeypatch.setattr(LiveCheck, "_search", lambda *_: False)
        check = LiveCheck("game.mp4")
        check._boards.boards = [SimpleNamespace(layout=SimpleNamespace(period=True, scores=True))]
        return check

    return make


PLAY, ON = (20, runs(2, 400.5, 30, 28)), (20, runs(2, 380.5, 30, 28))


@pytest.mark.parametrize(
    ("scenes", "time_s", "as_field_goal", "as_free_throw"),
    [
        pytest.param([PLAY], 10, True, True, id="play"),
        pytest.param([PLAY, (12, AWAY), ON], 26, False, None, id="a replay"),
        pytest.param([PLAY, (150, AWAY), ON], 90, False, None, id="adverts"),
        pytest.param([PLAY, (30, stands(2, 380, 30, 28)), ON], 35, False, None, id="a stoppage"),
        pytest.param([PLAY, (30, stands(2, 380, 30, 28)), ON], 21, True, None, id="and one"),
        pytest.param([PLAY, (30, stands(2, 380, 30, 28)), ON], 49, True, None, id="an inbound"),
        pytest.param(
            [
                PLAY,
                (15, stands(2, 380, 30, 28)),
                (9, stands(2, 380, 31, 28)),
                (9, runs(2, 380, 31, 28)),
            ],
            31,
            None,
            None,
            id="a free throw that scores",
        ),
        pytest.param(
            [PLAY, (9, stands(2, 380, 30, 28)), (20, runs(2, 371.5, 30, 28))],
            24.5,
            None,
            None,
            id="a stuck clock",
        ),
        pytest.param(
            [PLAY, (8, AWAY), (20, runs(2, 372.5, 30, 28))], 24, None, None, id="a hidden graphic"
        ),
        pytest.param(
            [PLAY, (150, AWAY), (20, runs(2, 372.5, 30, 28))], 166, None, None, id="a late return"
        ),
        pytest.param(
            [PLAY, (10, AWAY), (20, runs(2, 380.5, 44, 19))], 25, None, None, id="joined games"
        ),
        pytest.param([PLAY, (10, AWAY)], 25, None, None, id="the end of the file"),
        pytest.param(
            [(10, AWAY), (9, runs(1, 719.5, 0, 0)), PLAY, ON], 4, None, None, id="a joined tip-off"
        ),
        pytest.param([(300, AWAY), (60, runs(1, 720, 0, 0))], 100, False, False, id="the warm-up"),
        pytest.param(
            [(20, runs(2, 20.5, 50, 48)), (900, AWAY), (300, runs(3, 600, 50, 48))],
            500,
            False,
            False,
            id="half-time",
        ),
        pytest.param(
            [
                (20, runs(2, 20.5, 50, 48)),
                (900, stands(3, 600, 50, 48)),
                (300, runs(3, 600, 50, 48)),
            ],
            500,
            False,
            False,
            id="half-time with the graphic up",
        ),
        pytest.param([(600, runs(2, 900, 50, 48))], 500, False, False, id="a countdown"),
        pytest.param(
            [(300, runs(4, 600, 50, 8)), (290, runs(4, 300, 58, 8))],
            200,
            True,
            True,
            id="a running clock",
        ),
        pytest.param([(600, runs(2, 900, math.nan, math.nan))], 500, True, True, id="no scores"),
    ],
)
def test_only_a_break_in_one_game_refuses_a_shot(
    scripted, scenes, time_s, as_field_goal, as_free_throw
):
    verdicts = [scripted(*scenes).judge(time_s, field_goal).live for field_goal in (True, False)]
    assert verdicts == [as_field_goal, as_free_throw]


@pytest.mark.parametrize(
    ("after", "next_shot_s", "points"),
    [
        ([(20, runs(2, 380.5, 30, 31))], math.inf, 3),
        ([(0.5, runs(2, 380.5, 31, 28)), (20, runs(2, 380, 32, 28))], math.inf, 2),
        ([(2, AWAY), (20, runs(2, 378.5, 32, 28))], math.inf, 2),
        ([ON], math.inf, 0),
        ([(20, runs(2, 380.5, 32, 28))], 18, None),
        ([(2, ON[1])], math.inf, None),
        ([(20, runs(2, 100, 32, 28))], math.inf, None),
    ],
    ids=["three", "counted up", "animated", "a miss", "a putback", "cut off", "another clip"],
)
def test_points(scripted, after, next_shot_s, points):
    assert scripted(PLAY, *after).points(16, next_shot_s) == points


def test_a_filmed_basket_and_its_replay(tmp_path):
    def frame(time_s):
        clock = minutes(400.5 - min(time_s, 6) - max(time_s - 16, 0))
        text = f"OAK  {58 if time_s < 4 else 60}    ASH  61    3rd   {clock}"
        return picture(time_s, [] if 6 < time_s < 16 else [(40, 300, 22, text)])

    with LiveCheck(film(tmp_path / "game.mp4", 20, frame)) as check:
        assert (check.judge(2, True).live, check.points(2)) == (True, 2)
        assert check.judge(11, True) == (False, "the game's scoreboard is away in a stoppage")
        assert check.judge(19, True).live


def test_a_video_without_a_scoreboard_is_searched_ever_more_rarely(tmp_path, monkeypatch):
    searches = []
    monkeypatch.setattr(ocr, "_engine", lambda: lambda *_, **__: searches.append(1))
    with LiveCheck(film(tmp_path / "park.mp4", 12, picture)) as check:
        assert not searches
        assert {check.judge(time_s, True).live for time_s in range(12)} == {None}
    assert len(searches) == 4


def test_joined_clips_are_not_searched_at_every_shot(scripted, monkeypatch):
    check, searched_s = scripted((200, runs(2, 400.5, 30, 28))), []
    shown = LiveCheck._read

    def read(self, time_s):
        return (
            shown(self, time_s) if searched_s and time_s < searched_s[-1] + 5 else Reading(time_s)
        )

    monkeypatch.setattr(LiveCheck, "_read", read)
    monkeypatch.setattr(LiveCheck, "_search", lambda _, now: not searched_s.append(now.time_s))
    verdicts = [check.judge(time_s, True).live for time_s in range(10, 130, 10)]
    assert searched_s == [10, 20, 30, 60, 120] and False not in verdicts
