import numpy as np
import pandas as pd
import pytest
from court import HEIGHT, person
from sightings import observed

from whodunk.apps.exchange.follow import follow
from whodunk.apps.exchange.play import Play
from whodunk.apps.exchange.reel import caption
from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError
from whodunk.io.csvfile import read_csv
from whodunk.io.video.marks import COLOUR, UNSURE_COLOUR
from whodunk.io.video.read import Video
from whodunk.io.video.sound import RATE_HZ, read_sound, write_sound
from whodunk.io.video.write import write_video
from whodunk.locate import shots
from whodunk.vision.tracks import link_tracks

pytestmark = pytest.mark.usefixtures("sighted")
SEEN_S, TIMES_S = np.arange(61) / 15, np.arange(120) / 30


def known(number, *times_s, visible=True):
    rows = pd.DataFrame(person(number, times_s), columns=CORNERS)
    return rows.assign(time_s=times_s, visible=visible)


def sightings(**options):
    return observed(SEEN_S, person(np.arange(3), SEEN_S[:, None]), **options)


def test_one_box_is_followed_both_ways_and_smoothly():
    seen = sightings()
    seen.boxes[:, :3] += np.random.default_rng(0).normal(0, 1.5, (len(seen), 3, 4))
    boxes = follow(link_tracks(seen), known(1, 2), TIMES_S)
    np.testing.assert_allclose(boxes, person(1, TIMES_S), atol=3)
    np.testing.assert_allclose(boxes[60], person(1, 2))
    assert np.abs(np.diff(boxes, 2, axis=0)).mean() < 0.15


@pytest.mark.parametrize("same_kit", [True, False])
def test_a_player_who_was_lost_is_taken_up_again_but_no_opponent(same_kit):
    lost, changed = (
        np.outer((SEEN_S > 2.5) & (SEEN_S < 3.1), [0, 1, 0]),
        (SEEN_S > 3) * (not same_kit),
    )
    tracks = link_tracks(sightings(scores=0.9 * (1 - lost), kits=np.outer(changed, [0, 60, 0])))
    boxes = follow(tracks, known(1, 2), TIMES_S)
    expected = np.where(same_kit | (TIMES_S[:, None] < 2.55), person(1, TIMES_S), np.nan)
    assert len(tracks) == 4
    np.testing.assert_allclose(boxes, expected, atol=1.5)


def test_a_double_that_takes_over_his_detections_is_followed():
    people = person(np.array([1, 1.02]), SEEN_S[:, None])
    seen = observed(SEEN_S, people, scores=0.9 * np.c_[SEEN_S < 3, SEEN_S > 2.4])
    boxes = follow(link_tracks(seen), known(1, 1), TIMES_S)
    np.testing.assert_allclose(boxes, person(1, TIMES_S), atol=2.5)


def test_a_box_does_not_cross_a_cut_or_show_where_it_is_hidden():
    seen = sightings(takes=1 * (SEEN_S > 3))
    given = pd.concat([known(1, 1.5), known(1, 1.7, 1.9, visible=False), known(1, 2.1)])
    shown = ~np.isnan(follow(link_tracks(seen), given, TIMES_S)[:, 0])
    assert shown[[0, 45, 54, 63, 89, 93]].tolist() == [True, True, False, True, True, False]


def test_a_box_on_nobody_is_shown_but_not_followed():
    boxes = follow(link_tracks(sightings()), known(0.5, 2), TIMES_S)
    assert list(np.flatnonzero(~np.isnan(boxes[:, 0]))) == [59, 60, 61]


def test_captions():
    about = {"time_s": 754.2, "action": "three-point", "made": 0.0, "confidence": 0.31}
    about |= {"period": "6", "regulation_periods": 4, "clock": "0:08.9"}
    about |= {"player": "Ann Lee", "number": "00", "team": "GS"}
    title, note = caption(Play(about, "films/a.mp4", known(0, 1)), ["2 of 9"])
    assert title.split("  ·  ") == ["2OT 0:08.9", "#00 Ann Lee (GS)", "three-point, missed"]
    assert note.split("  ·  ") == ["2 of 9", "a.mp4 at 12:34", "low confidence (31%)"]
    bare = {"time_s": 1, "action": "", "made": np.nan, "period": "2", "regulation_periods": np.nan}
    assert caption(Play(bare, "a.mp4", known(0, 1))) == ("2nd  ·  shot", "a.mp4 at 0:01")


def marked_people(reel, at_s, time_s, colour=COLOUR):
    image = reel.at(at_s).rgb().astype(int)
    corners = (person(np.arange(3), time_s) * reel.height / HEIGHT).astype(int)
    edges = [image[y2 - 1, (x1 + x2) // 2] for x1, _, x2, y2 in corners]
    return [number for number, edge in enumerate(edges) if np.abs(edge - colour).max() < 70]


def test_the_reel_follows_her_box_through_the_play_and_has_its_sound(court, tmp_path):
    court.predict()
    times_s = np.arange(4 * RATE_HZ) / RATE_HZ
    tone = 9000 * np.sin(2 * np.pi * 440 * times_s) * (times_s > 1)
    write_sound(tmp_path / "tone.wav", [np.c_[tone, tone].astype(np.int16)])
    with Video(court.folder / "b.mp4") as video:
        frames = (frame.rgb() for frame in video.frames())
        write_video(court.folder / "a.mp4", frames, video.fps, sound=tmp_path / "tone.wav")
    corners = ",".join(map(str, person(2, 1)))
    (court.folder / "boxes.csv").write_text(f"video,time_s,x1,y1,x2,y2\na.mp4,1,{corners}\n")
    (court.folder / "events.csv").write_text("video,time_s,action\nb.mp4,1,three-point\n")

    options = ["--action", "three", "--before", "0.8", "--after", "0.3"]
    court.whodunk("export", "reel", "r.mp4", *options)
    with Video(court.folder / "r.mp4") as reel:
        assert [marked_people(reel, at_s, 0.2 + at_s % 1.1) for at_s in (0, 1, 1.2)] == [
            [2],
            [2],
            [1],
        ]
        heard_s = np.flatnonzero(np.abs(read_sound(reel, 0, 2.2)[:, 0]) > 3000) / RATE_HZ
    assert heard_s[[0, -1]] == pytest.approx([0.8, 1.1], abs=0.02)


@pytest.fixture
def found(court, monkeypatch):
    """Two shots, as the finder would give them."""
    rows = pd.concat([known(0, 1), known(2, 3)]).assign(video="a.mp4", action=["dunk", ""])
    rows = rows.assign(made=pd.array([1, None], "Int64"), confidence=[0.9, 0.4])
    rows = rows.reindex(columns=shots.COLUMNS)
    monkeypatch.setattr(shots, "find_shots", lambda *_: iter([rows[:0], rows[:1], rows[1:]]))
    (court.folder / "config.yaml").unlink()
    return court


def test_one_command_makes_the_reel_and_the_list(found):
    short = ["--before", "0.1", "--after", "0.1"]
    found.whodunk("reel", "a.mp4", *short)
    listed = read_csv(found.folder / "a-reel.csv")
    assert listed[["time_s", "reel_s"]].values.tolist() == [[1, 0], [3, 0.2]]
    with Video(found.folder / "a-reel.mp4") as reel:
        assert marked_people(reel, 0, 0.9) == [0]
        assert marked_people(reel, 0.2, 2.9, UNSURE_COLOUR) == [2]
    for choice in (["--made"], ["--min-confidence", "0.5"]):
        found.whodunk("reel", "a.mp4", *short, *choice, "--overwrite")
        assert read_csv(found.folder / "a-reel.csv").reel_s.fillna(-1).tolist() == [0, -1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "a.mp4", "--overwrite"], "one of the videos"),
        (["--out", "b.mp4"], "exists already"),
        (["--out", "events.mp4", "--overwrite"], "name of a sheet"),
        (["--out", "r.gif"], r"an \.mp4 file"),
        (["--action", "dnuk"], "Choose from: dunk"),
    ],
)
def test_a_mistake_stops_before_the_search(found, monkeypatch, options, message):
    monkeypatch.setattr(shots, "find_shots", None)
    with pytest.raises(UserError, match=message):
        found.whodunk("reel", "a.mp4", *options)
