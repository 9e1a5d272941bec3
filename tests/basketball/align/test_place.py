import numpy as np
import pytest
from basketball.align.broadcast import film, picture, readings, shots

from whodunk.basketball.alignment.place import ClockedVideo, place_shots, refuse_other_game
from whodunk.basketball.alignment.plot import plot_clock
from whodunk.basketball.scoreboard.timemap import fit_map
from whodunk.basketball.settings import AlignSettings
from whodunk.errors import UserError


@pytest.fixture
def footage(tmp_path):
    def make(
        length_s, releases_s, clock_at, home_at=lambda _: 20, name="a.mp4", slow=1.0, period=2
    ):
        path = film(tmp_path / name, length_s, lambda t: picture(t, (), releases_s, slow))
        read = readings(length_s, clock_at, lambda t: (30, home_at(t)), period)
        return ClockedVideo(name, path, fit_map(read))

    return make


def place(footage, shots):
    return place_shots(footage, shots, AlignSettings())


def assert_times(table, expected):
    np.testing.assert_allclose(table.time_s, expected, atol=0.15)


def test_a_shot_and_its_putback_share_a_clock_and_a_third_is_absent(footage, tmp_path):
    video = footage(9, [3.0, 5.0], lambda t: 500.5 - t)
    logged = shots(("two-point", 495, False, 20), ("layup", 495, True, 22), ("dunk", 480, True, 24))
    table = place([video], logged)
    assert_times(table, [3.0, 5.0, np.nan])
    assert table.status.tolist() == ["placed", "placed", "absent"]
    assert table.confidence[0] > 0.9
    plot_clock(
        tmp_path / "clock.png",
        {"a.mp4": video.timemap, r"$\b$": fit_map(video.timemap.readings[:0])},
        table,
    )
    assert (tmp_path / "clock.png").read_bytes().startswith(b"\x89PNG")


def test_a_trip_to_the_line_is_told_apart_by_score_and_order(footage):
    video = footage(20, [2.0, 8.0, 14.0], lambda _: 300, lambda t: 20 + (t > 11))
    trip = shots(*[("free-throw", 300, *each) for each in [(False, 20), (True, 21), (False, 21)]])
    assert_times(place([video], trip), [2.0, 8.0, 14.0])


def test_a_file_with_one_throw_holds_the_one_that_the_score_allows(footage):
    video = footage(4, [1.0], lambda _: 300, lambda _: 21)
    logged = shots(
        ("layup", 300, True, 20), ("free-throw", 300, True, 21), ("free-throw", 300, True, 22)
    )
    assert_times(place([video], logged), [np.nan, np.nan, 1.0])


def test_one_flight_is_never_given_to_two_shots(footage):
    video = footage(4, [1.0], lambda _: 300)
    table = place([video], shots(("free-throw", 300, False, 20), ("free-throw", 300, False, 20)))
    assert (table.status == "placed").sum() <= 1
    assert table.confidence.max() < 0.6


def test_the_wallclock_picks_among_flights_of_one_stoppage(footage):
    video = footage(
        32,
        [2.0, 9.0, 21.0, 29.0],
        lambda t: np.interp(t, [0, 5, 25, 35], [305.5, 300.5, 300.5, 290.5]),
    )
    logged = shots(
        ("two-point", 302, False, 20), ("free-throw", 300, False, 20), ("two-point", 295, False, 20)
    )
    logged["wallclock_s"] = 1.7e9 + np.array([3, 22, 30])
    assert_times(place([video], logged), [2.0, 21.0, 29.0])


def test_a_slow_replay_is_no_free_throw(footage):
    video = footage(5, [1.0], lambda _: 300, slow=2.5)
    assert place([video], shots(("free-throw", 300, True, 21))).time_s.isna().all()


def test_the_live_shot_is_preferred_to_its_replay_with_the_old_clock(footage):
    video = footage(14, [3.0, 10.0], lambda t: 500.5 - t % 7)
    assert_times(place([video], shots(("two-point", 496, False, 20))), [3.0])


def test_shots_find_their_files_and_one_just_past_the_end_is_absent(footage):
    late = footage(4, [2.5], lambda t: 200.5 - t, name="late.mp4")
    early = footage(4, [1.0], lambda t: 500.5 - t, name="early.mp4")
    logged = shots(*[("two-point", clock_s, False, 20) for clock_s in (498, 494, 195)])
    table = place([late, early], logged)
    assert_times(table, [1.0, np.nan, 2.5])
    assert table.video[[0, 2]].tolist() == ["early.mp4", "late.mp4"]


def test_overtime_after_two_halves(footage):
    video = footage(4, [1.0], lambda t: 200.5 - t, period=5)
    logged = ("two-point", 198, False, 20)
    assert_times(place([video], shots(logged, period=3, regulation_periods=2)), [1.0])
    assert_times(place([video], shots(logged, period=3)), [np.nan])


def test_another_game_is_refused(footage):
    video = footage(12, [1.0], lambda t: 500.5 - t, lambda _: 44)
    table = place([video], shots(*[("layup", 498 - 2 * n, False, 20) for n in range(5)]))
    assert set(table.status) == {"other-game"}
    assert table.time_s.isna().all()
    with pytest.raises(UserError, match=r"final.*a\.mp4"):
        refuse_other_game(table, "final")


def test_a_game_without_shots_has_an_empty_account(footage):
    video = footage(1, [], lambda t: 500.5 - t)
    assert place([video], shots(("dunk", 1, True, 2))[:0]).empty


def test_the_scores_stand_in_for_a_period_that_cannot_be_read(footage):
    video = footage(4, [1.0], lambda t: 200.5 - t, period=np.nan)
    logged = shots(("two-point", 198, False, 4), ("two-point", 198, False, 20), period=[1, 2])
    assert_times(place([video], logged), [np.nan, 1.0])


def test_a_highlight_of_another_game_is_not_taken_for_the_live_shot(tmp_path):
    path = film(tmp_path / "a.mp4", 14, lambda t: picture(t, (), [2.0, 10.0]))
    read = readings(14, lambda t: 500.5 - t % 7, lambda t: (30, 20) if t >= 7 else (11, 9))
    logged = shots(("layup", 560, True, 20), ("two-point", 496, False, 20))
    assert_times(place([ClockedVideo("a", path, fit_map(read))], logged), [np.nan, 10.0])


def test_a_log_without_scores_is_placed_by_the_clock(footage):
    video = footage(4, [1.0], lambda _: 300)
    assert_times(place([video], shots(("free-throw", 300, True, np.nan))), [1.0])


@pytest.mark.parametrize(("action", "clock_s"), [("two-point", 499), ("dunk", 494)])
def test_a_shot_that_the_edge_of_a_file_may_have_cut_off_needs_a_flight(footage, action, clock_s):
    video = footage(4, [], lambda t: 500.5 - t)
    assert place([video], shots((action, clock_s, False, 20))).status.item() == "absent"


def test_the_account_gives_the_speed_of_each_video_and_the_doubt_of_each_class(footage):
    fast = footage(6, [2.0], lambda t: 500.5 - 2 * t, name="fast.mp4", slow=0.5)
    idle = footage(6, [], lambda t: 100.5 - 1.5 * t, name="idle.mp4")
    logged = shots(("two-point", 495, False, 20), ("dunk", 300, True, 22))
    table = place([fast, idle], logged.assign(doubt=["no play type", ""]))
    assert table[["play_id", "video", "status", "speed", "doubt"]].to_numpy().tolist() == [
        ["00", "fast.mp4", "placed", 2, "no play type"],
        ["01", "", "absent", 1, ""],
        ["", "idle.mp4", "absent", 1.5, ""],
    ]
