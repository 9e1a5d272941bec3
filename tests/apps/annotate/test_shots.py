"""Adding, dropping and describing shots, checked against the events that the next run lists."""

import random
from contextlib import suppress
from functools import partial

import pandas as pd
import pytest
from annotating import open_session, queue_of, view_of
from court import ALIGNED, SHOTS

from whodunk.errors import UserError
from whodunk.grounding.events import list_events
from whodunk.io.csvfile import write_csv
from whodunk.io.sheets import read_sheets
from whodunk.project.shards import write_shards

FOUND = pd.DataFrame(
    {"video": "b.mp4", "time_s": [1.0, 2.5], "action": ["dunk", ""], "made": [1, 0]}
).assign(confidence=[0.9, 0.4])
PLACED = FOUND.assign(rough_s=[0.2, 3.3])
FIELDS = ["video", "time_s", "action", "player", "made"]


def with_source(court, monkeypatch, source):
    """Game `a` has a log. The shots of game `b` are given, found, or placed from rough times."""
    tables = {"given": {}, "found": {"found": FOUND}, "rough": {"placed": PLACED}}[source]
    listing = partial(list_events, **tables, needs_action=False)
    if source != "given":
        rows = "b.mp4,0.2,1,x\nb.mp4,3.3,1,y\n" * (source == "rough")
        (court.folder / "events.csv").write_text("video,time_s,within_s,note\n" + rows)
        folder = "shots" if source == "found" else "placed"
        write_csv(*tables.values(), court.results / folder / "b.csv")
        monkeypatch.setattr("court.list_events", listing)
        court.cut()
    return open_session(court, find_shots=source == "found"), listing


def next_run(court, listing):
    sheets = read_sheets(court.folder)
    events = pd.concat([listing(sheets, "a", SHOTS, ALIGNED), listing(sheets, "b")])
    return events[events.status == "kept"][FIELDS].fillna(-1).to_numpy().tolist()


def on_the_page(session):
    shots = (
        pd.DataFrame(queue_of(session)).sort_values("place").assign(time_s=lambda s: s.release_s)
    )
    return shots[~shots.dropped][FIELDS].astype({"made": float}).fillna(-1).to_numpy().tolist()


def change_at_random(session, chance):
    clip = chance.choice(list(session.review.shots))
    shot = session.review.shots[clip]
    cells = [{"made": 0}, {"made": 1}, {"player": "Ann"}, {"player": ""}, {"action": "layup"}]
    changes = [
        lambda: session.add(clip.video, chance.uniform(0, 3.9), "two-point"),
        lambda: session.set_dropped(clip, not shot.dropped),
        lambda: session.move_release(clip, shot.time_s + chance.uniform(-0.9, 0.9)),
        lambda: session.describe(clip, chance.choice(cells)),
        session.undo,
    ]
    with suppress(UserError):
        return chance.choices(changes, [1, 3, 3, 3, 1])[0]()


@pytest.mark.parametrize("source", ["given", "found", "rough"])
def test_the_page_shows_the_shots_that_the_next_run_lists(court, monkeypatch, source):
    (session, listing), chance = with_source(court, monkeypatch, source), random.Random(source)
    saved = 0
    for _ in range(30):
        saved += change_at_random(session, chance) is not None
        assert on_the_page(session) == next_run(court, listing)
    assert saved > 15
    assert queue_of(open_session(court, find_shots=source == "found")) == queue_of(session)


def test_a_found_shot_that_moves_far_is_not_listed_twice(court, monkeypatch):
    session, listing = with_source(court, monkeypatch, "found")
    assert view_of(session, "b-002")["confidence"] == 0.4
    session.move_release(session.clip("b-001"), 1.3)
    court.cut()
    session.refresh()
    session.move_release(session.clip("b-001"), 1.6)
    assert next_run(court, listing)[2:] == [
        ["b.mp4", 1.6, "dunk", "", 1],
        ["b.mp4", 2.5, "", "", 0],
    ]


@pytest.mark.parametrize("name", ["a-001", "b-001", "b-002"])
@pytest.mark.parametrize("source", ["given", "found"])
def test_a_dropped_shot_can_be_kept_again_after_a_run(court, monkeypatch, source, name):
    session, listing = with_source(court, monkeypatch, source)
    before = next_run(court, listing)
    session.set_dropped(session.clip(name), True)
    assert len(next_run(court, listing)) == len(before) - 1
    court.cut()
    session.refresh()
    [dropped] = [clip for clip, shot in session.review.shots.items() if shot.dropped]
    with pytest.raises(UserError, match="Keep that one again"):
        session.add(dropped.video, dropped.event_s, "dunk")
    session.set_dropped(dropped, False)
    assert next_run(court, listing) == on_the_page(session) == before


def test_a_plays_details_leave_its_time_to_alignment_and_a_player_brings_his_team(court):
    session = open_session(court)
    with pytest.raises(UserError, match="replaced, not emptied"):
        session.describe(session.clip("a-001"), {"player": ""})
    session.describe(session.clip("a-001"), {"player": "Luka Dončić"})
    row = read_sheets(court.folder).events.iloc[-1]
    assert (row.play_id, row.player, row.team, pd.isna(row.time_s)) == (
        "007",
        "Luka Dončić",
        "LAL",
        True,
    )


def test_an_added_shot_has_the_frames_that_the_next_run_samples(court):
    session = open_session(court)
    added = session.add("b.mp4", 3.91, "dunk")
    court.cut()
    assert added.times_s == pytest.approx(court.times("b")[2])


def test_the_cut_clips_need_no_videos(court):
    (court.folder / "a.mp4").unlink()
    session = open_session(court)
    session.describe(session.clip("a-001"), {"made": 0})
    assert view_of(session, "a-001")["made"] == 0
    with pytest.raises(UserError, match="does not exist"):
        session.picture("a.mp4", 1)


def test_a_row_that_is_struck_out_leaves_its_neighbour_on_the_page_as_in_a_run(court):
    rows = "video,time_s,action,drop\nb.mp4,1,layup,1\nb.mp4,1.3,dunk,\n"
    (court.folder / "events.csv").write_text(rows)
    shown = on_the_page(open_session(court))
    assert shown == next_run(court, list_events)
    assert shown[2:] == [["b.mp4", 1.3, "dunk", "", -1]]


def test_two_rough_times_of_one_shot_are_one_shot_on_the_page_as_in_a_run(court):
    placed = FOUND.iloc[[0, 0]].assign(rough_s=[0.2, 1.6])
    write_csv(placed, court.results / "placed/b.csv")
    (court.folder / "events.csv").write_text("video,time_s,within_s\nb.mp4,0.2,1\nb.mp4,1.6,1\n")
    shown = on_the_page(open_session(court))
    assert shown == next_run(court, partial(list_events, placed=placed))
    assert shown[2:] == [["b.mp4", 1, "dunk", "", 1]]


def test_the_files_of_a_shard_that_is_gone_are_not_read(court, monkeypatch):
    before = on_the_page(with_source(court, monkeypatch, "found")[0])
    write_shards(court.results, {"a": ["a"], "b": ["b"]})
    write_csv(FOUND.assign(time_s=[0.3, 3.4]), court.results / "shots/short-000000.csv")
    assert on_the_page(open_session(court, find_shots=True)) == before


def test_the_roster_names_the_players_on_the_page(court):
    sheet = "video,time_s,action,team,number\nb.mp4,1,dunk,light,7\nb.mp4,1.3,dunk,reds,9\n"
    (court.folder / "events.csv").write_text(sheet)
    session = open_session(court)
    roster = "team,kit,number,player\nReds,light,7,Ann Lee\nReds,,9,Bea Ray\n"
    (court.folder / "roster.csv").write_text(roster)
    session.refresh()
    named = [(shot["team"], shot["player"]) for shot in queue_of(session) if shot["game"] == "b"]
    assert sorted(named) == [("Reds", "Ann Lee"), ("Reds", "Bea Ray")]
