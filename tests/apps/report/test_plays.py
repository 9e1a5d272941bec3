import numpy as np
import pandas as pd
import pytest
from reported import applied, report

from whodunk.apps.report.plays import by_player, read_plays, timestamp
from whodunk.grounding.events import COLUMNS
from whodunk.io.csvfile import read_csv, write_csv


@pytest.fixture
def plays_of(tmp_path):
    def read(*rows):
        usual = {"game": "a", "video": "a.mp4", "source": "log", "action": "dunk"}
        rows = [usual | {"status": "dropped" if "reason" in r else "kept"} | r for r in rows]
        write_csv(pd.DataFrame(rows, columns=COLUMNS), tmp_path / "events.csv")
        return read_plays(tmp_path / "events.csv")

    return read


def test_plays_are_in_game_order_whatever_the_order_of_the_videos(plays_of):
    plays = plays_of(
        {"text": "6", "period": "OT", "clock": "4:00"},
        {"text": "4", "period": "Q2", "clock": "45.3"},
        {"text": "1", "period": "1", "clock": "10:02"},
        {"text": "2"},  # no clock: it follows the clip before it
        {"text": "8", "game": "A"},
        {"text": "7", "reason": "it has no time"},
        {"text": "5", "period": "2", "clock": "0:03.1", "reason": "unseen"},
        {"text": "3", "period": "1", "clock": "9:59", "reason": "unseen"},
    )
    assert plays.text.tolist() == list("12345678")
    assert plays["when"].tolist()[:4] == ["1st 10:02", "", "1st 9:59", "Q2 45.3"]


def test_reasons_that_differ_only_in_numbers_are_one(plays_of):
    claim = "another shot has a better claim to {} s"
    reasons = [
        *map(claim.format, ["3.50", "1204.05", "1:02"]),
        "no shot within 5 s",
        "no shot in Q4",
    ]
    causes = plays_of(*({"reason": reason} for reason in reasons)).cause
    assert causes.tolist() == [claim.format("…")] * 3 + reasons[3:]


def test_each_real_shot_counts_once_and_an_unknown_outcome_is_no_miss(plays_of):
    ann = {"player": "Ann", "team": "NY"}
    table = by_player(
        plays_of(
            ann | {"made": 1, "time_s": 5.2, "source": "sheet"},
            ann | {"made": 1, "time_s": 5.0, "reason": "row 2 of events.csv has the same moment"},
            ann | {"made": 0, "reason": "no video shows it", "action": "layup"},
            ann | {"made": np.nan, "time_s": 9, "source": "sheet"},
            ann | {"made": 1, "time_s": 20, "source": "found", "reason": "events.csv drops it"},
            {"number": "00", "team": "LA", "time_s": 30, "source": "found"},
            {"made": 1, "time_s": 40, "source": "found", "action": ""},
        )
    )
    assert table.reset_index().to_numpy().tolist() == [
        ["Ann", "NY", 3, 1, 1, 1, "≥1/2", "0/1", 2],
        ["#00", "LA", 1, 0, 0, 1, "?/1", "", 1],
        ["", "", 1, 1, 0, 0, "", "", 1],
    ]


def test_times_read_as_in_a_video_player():
    assert list(map(timestamp, [3.5, 59.96, 3725.04])) == ["0:03.5", "1:00.0", "1:02:05.0"]


def test_a_name_is_one_player_and_a_kit_is_a_team_of_one_game(plays_of):
    read = {"team": "light", "number": "7", "source": "found"}
    typed = [{"player": "Ann Lee", "team": "NY"}, {"player": "ann lee", "team": "ny", "game": "b"}]
    table = by_player(plays_of(*typed, read, read | {"game": "b"}))
    assert table.shots.to_dict() == {
        ("Ann Lee", "NY"): 2,
        ("#7", "light in a"): 1,
        ("#7", "light in b"): 1,
    }


@pytest.mark.parametrize(("boxed", "is_named"), [(1, True), (2, False)])
def test_a_found_shot_loses_the_number_of_the_wrong_person(court, boxed, is_named):
    court.box(("b", 0, boxed))
    results = applied(court)
    events = read_csv(results.events)
    events.loc[events["clip"] == "b-001", ["source", "number"]] = ["found", "77"]
    write_csv(events, results.events)
    assert ('data-player="#77"' in report(court.results, results).read_text()) == is_named
