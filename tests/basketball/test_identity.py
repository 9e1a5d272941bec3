import cv2
import numpy as np
import pytest
import torch
from sightings import observed

from whodunk.basketball.identity import reader as reading_module
from whodunk.basketball.identity.evidence import shooter_log_odds, team_kits
from whodunk.basketball.identity.networks import KitNetwork, NumberNetwork
from whodunk.basketball.identity.numbers import NUMBERS, PRIOR, vote
from whodunk.basketball.identity.reader import find_person, load_identity_reader
from whodunk.basketball.identity.reading import Reading
from whodunk.basketball.identity.torsos import crop_torso, in_batches
from whodunk.basketball.identity.training import numbers as training
from whodunk.basketball.identity.training.footage import TrackedTorsos
from whodunk.basketball.identity.training.kits import train_kits
from whodunk.basketball.identity.training.samples import BLANK
from whodunk.io.video.read import Video
from whodunk.io.video.write import write_video
from whodunk.vision.fit import Schedule
from whodunk.vision.runtime import in_torch
from whodunk.vision.tracks import link_tracks
from whodunk.vision.weightfile import load_network

WHITE, NAVY = (235, 235, 235), (20, 30, 90)
PLAYERS = [(WHITE, "0"), (NAVY, "00"), (WHITE, "24"), (NAVY, "7"), (WHITE, ""), (NAVY, "41")]
BOXES = np.array([[40 + 100 * n, 120, 84 + 100 * n, 220] for n in range(6)], float)
TIMES_S = np.arange(30) / 15


def picture(players=PLAYERS):
    """In a font that no print of the training has."""
    image = np.full((720, 1280, 3), (190, 150, 110), np.uint8)
    for (kit, number), (x, y, *_) in zip(players, 2 * BOXES.astype(int), strict=False):
        cv2.circle(image, (x + 44, y + 14), 13, (110, 70, 50), -1)
        cv2.rectangle(image, (x + 6, y + 34), (x + 82, y + 100), (110, 70, 50), -1)
        cv2.rectangle(image, (x + 18, y + 30), (x + 70, y + 140), kit, -1)
        font = cv2.FONT_HERSHEY_SIMPLEX, 0.95
        width = cv2.getTextSize(number, *font, 3)[0][0]
        ink = NAVY if kit == WHITE else WHITE
        cv2.putText(image, number, (x + 44 - width // 2, y + 78), *font, ink, 3, cv2.LINE_AA)
    return cv2.resize(image, (640, 360), interpolation=cv2.INTER_AREA)


def tracks_of(boxes=BOXES):
    return link_tracks(observed(TIMES_S, np.tile(boxes, (len(TIMES_S), 1, 1))))


def people(tracks):
    return np.argsort(tracks.boxes[:, 0, 0])


def reading(light=0.0, **votes):
    return Reading(light, np.array([votes.get(f"n{number}", 0.0) for number in NUMBERS]))


@pytest.fixture(scope="module")
def read():
    return load_identity_reader()


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    write_video(path := tmp_path_factory.mktemp("identity") / "game.mp4", [picture()] * 30, 15)
    return path


@pytest.mark.parametrize("source", ["video", "frames", "larger frames"])
def test_kits_and_numbers_are_read(read, video, source):
    tracks, zoom = tracks_of(), 3 if source == "larger frames" else 1
    with Video(video) as opened:
        frames = (
            opened if source == "video" else [cv2.resize(picture(), None, fx=zoom, fy=zoom)] * 30
        )
        found = read(tracks, people(tracks), 1.0, frames)
    assert [each.kit for each in found] == ["light", "dark"] * 3
    assert [each.number() for each in found] == [number for _, number in PLAYERS]


def test_frames_that_a_scan_passed_over_cost_nothing(read):
    seen, frames = tracks_of().seen, [picture()] * 30
    seen.scores[np.arange(30) % 3 != 1] = 0
    dense, sparse = (
        read(t, people(t)[:1], 1.0, frames)[0] for t in (tracks_of(), link_tracks(seen))
    )
    assert sparse.kit == "light"
    assert sparse.votes.max() == pytest.approx(dense.votes.max(), rel=0.03)


def test_a_rival_who_takes_over_the_track_does_not_vote(read):
    tracks, swapped = tracks_of(), picture([PLAYERS[3], *PLAYERS[1:]])
    (found,) = read(tracks, people(tracks)[:1], 0.2, [picture()] * 10 + [swapped] * 20)
    assert (found.kit, found.number()) == ("light", "0")


def test_a_player_on_his_own_has_a_number_but_no_kit(read):
    (found,) = read(tracks_of(BOXES[2:3]), [0], 1.0, [picture()] * 30)
    assert (found.kit, found.number()) == ("", "24")


def test_players_in_one_kit_are_not_told_apart(read):
    tracks, frames = tracks_of(), [picture([(WHITE, n) for _, n in PLAYERS])] * 30
    assert {each.kit for each in read(tracks, people(tracks), 1.0, frames)} == {""}


def test_nothing_is_read_far_from_the_track(read):
    (found,) = read(tracks_of(), [0], 60.0, {})
    assert (found.kit, found.number(), found.number({"5"})) == ("", "", "")


def test_a_box_finds_its_track():
    tracks, moment = tracks_of(), np.array([1.0])
    assert find_person(tracks, moment, BOXES[3:4] + 4) == people(tracks)[3]
    assert find_person(tracks, moment, BOXES[3:4] + 120) is None


def test_the_exported_graphs_compute_what_the_modules_do(read):
    """If not, run `make generate`."""
    torsos, files = np.array([crop_torso(picture(), box) for box in BOXES]), reading_module
    kits = load_network(files.KITS_FILE, files.KITS_KIND, KitNetwork())
    numbers = load_network(files.NUMBERS_FILE, files.NUMBERS_KIND, NumberNetwork())
    with torch.inference_mode():
        tones, logs = kits(torch.tensor(torsos)), numbers(torch.tensor(torsos))[0]
    np.testing.assert_allclose(in_batches(read.kits, torsos), tones, atol=0.2)
    np.testing.assert_allclose(np.exp(in_batches(read.numbers, torsos)), logs.exp(), atol=0.08)


def test_illegible_frames_cast_no_vote():
    np.testing.assert_allclose(vote(np.tile(PRIOR, (9, 1)), 0.1, np.ones(9)), 0, atol=1e-9)


def test_a_roster_settles_a_tie_but_does_not_overrule_a_clear_number():
    assert reading(n3=9, n5=9).number() == ""
    assert reading(n3=9, n5=9).number({"3", "10"}) == "3"
    assert reading(n5=14).number({"3", "10"}) == "5"


def test_the_log_favours_its_number_and_kit():
    candidates = [reading(3, n23=12), reading(3), reading(), reading(3, n5=12), reading(-3, n5=12)]
    terms = shooter_log_odds(candidates, "23", "light")
    assert list(np.argsort(-terms)) == [0, 1, 2, 3, 4]
    assert terms[2] == pytest.approx(0)
    assert not shooter_log_odds(candidates, "", "").any()
    assert not shooter_log_odds(candidates, "123", "").any()


def test_a_games_shots_tell_which_team_wears_which_kit():
    teams, shooters = ["B", "A", "B", "A", "", "A"], [reading(x) for x in (3, -3, 3, -3, 3, 3)]
    assert team_kits(teams, shooters) == {"A": "dark", "B": "light"}
    assert team_kits(["B"] * 2, [reading(3)] * 2) == {"B": "light"}
    assert team_kits(["A", "B"], [reading(3)] * 2) == {}
    assert team_kits(["A", "B", "C"], shooters[:3]) == team_kits([], []) == {}


def test_a_frame_is_labelled_where_it_agrees_with_its_neighbours():
    read = np.tile(PRIOR, (90, 1))
    read[:15] = np.array(NUMBERS) == "00"
    read[7] = np.array(NUMBERS) == "8"
    labels, _ = training.pseudo_labels(read, np.arange(90) / 15)
    assert set(labels[:7]) == {NUMBERS.index("00")}
    assert {labels[7], *labels[15:]} == {BLANK}


def test_the_networks_learn(video, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "PRINTS", 20)
    videos = [TrackedTorsos.read(video, "game", tracks_of())]
    torsos = np.array([crop_torso(picture(), box) for box in BOXES])
    tones = in_batches(in_torch(train_kits(videos, 0, Schedule(20, 1, 4e-3))), torsos)
    assert tones[::2].min() > tones[1::2].max()
    photos, rounds = [(torsos[2, 12:32, 10:30], "24")], [Schedule(10, 16, 4e-3)] * 2
    training.train_numbers(videos, photos, tmp_path, 0, rounds=rounds)
    first, last = (torch.load(tmp_path / f"{n}.pt")["losses"] for n in (0, 1))
    assert last[-1] < first[0]
