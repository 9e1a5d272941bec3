import subprocess
import sys
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from pydantic import ValidationError

from whodunk.basketball.classes import SHOTS
from whodunk.basketball.plays.load import load_shots
from whodunk.demo import drills
from whodunk.demo.motion import ball_at
from whodunk.demo.render import ORANGE, render_drills, render_frame, render_game, true_boxes
from whodunk.demo.scenes import BASKETS, FLIGHT_S, show_clock
from whodunk.demo.script import script_game
from whodunk.demo.settings import DemoSettings
from whodunk.demo.sheets import write_demo
from whodunk.io.sheets import read_sheets
from whodunk.io.video.read import Video

DEFAULT = DemoSettings(timed=True)
PAPER_SCALE = DemoSettings(train_games=13, test_games=6, train_shots=746, test_shots=398)


def stamps(folder):
    return {p.name: p.stat().st_mtime_ns for p in folder.rglob("[!.]*") if p.is_file()}


def test_the_sheets_and_the_play_by_play_agree(tmp_path):
    write_demo(tmp_path, DEFAULT)
    sheets = read_sheets(tmp_path)
    events = sheets.events.merge(sheets.videos[["video", "split"]])
    assert Counter(zip(events.split, events.action, strict=True)) == {
        (split, action): count for split, count in (("train", 3), ("test", 1)) for action in SHOTS
    }
    for game in sheets.videos[sheets.videos.plays != ""].itertuples():
        shots, given = load_shots(game.plays), events[events.game == game.game]
        assert list(shots.play_id) == list(given.play_id)
        assert list(shots.action) == list(given.action)
        assert not shots.uncertain.any()
    labelled = sheets.videos[sheets.videos.action != ""]
    assert set(labelled.groupby("action").split.agg(tuple)) == {("train", "train", "test")}
    assert sheets.boxes.frame.count() == len(labelled) * drills.FRAMES


def test_only_what_changes_is_written_again(tmp_path):
    write_demo(tmp_path, DemoSettings(timed=True))
    before = stamps(tmp_path)
    write_demo(tmp_path, DemoSettings(timed=False))
    assert [name for name, _ in stamps(tmp_path).items() - before.items()] == ["events.csv"]
    assert read_sheets(tmp_path).events.empty


def test_edits_last_and_deleted_files_return(tmp_path):
    write_demo(tmp_path, DEFAULT)
    (tmp_path / "events.csv").write_text("edited")
    write_demo(tmp_path, DEFAULT)
    assert (tmp_path / "events.csv").read_text() == "edited"
    (tmp_path / "espn" / "game-2.json").unlink()
    write_demo(tmp_path, DEFAULT)
    assert (tmp_path / "espn" / "game-2.json").exists()


def test_writing_the_sheets_imports_nothing_heavy():
    code = "import sys, whodunk.demo.sheets; print({'cv2', 'av', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], timeout=60).strip() == b"set()"


def test_the_seed_decides_the_game():
    assert script_game(0, DEFAULT) == script_game(0, DEFAULT)
    assert script_game(0, DEFAULT).shots != script_game(0, DemoSettings(seed=1)).shots


def test_a_game_without_a_shot_is_refused():
    with pytest.raises(ValidationError, match="every game needs a shot"):
        DemoSettings(train_games=16)


def test_at_paper_scale_every_shooter_is_in_the_picture(tmp_path):
    write_demo(tmp_path, PAPER_SCALE)
    sheets = read_sheets(tmp_path)
    assert (sheets.videos.plays != "").sum() == 19
    assert sheets.boxes[["x1", "y1"]].min().min() > 0
    assert sheets.boxes.x2.max() < 640
    assert sheets.boxes.y2.max() < 360
    assert sum(len(script_game(number, PAPER_SCALE).shots) for number in range(19)) == 1144


def test_the_ball_goes_from_the_shooters_hands_to_the_basket():
    game = script_game(0, DEFAULT)
    for shot in game.shots:
        boxes = true_boxes(game, shot.release_s, 360)
        x1, top, x2, _ = boxes["player"][shot.shooter]
        rows, columns = np.nonzero((render_frame(game, shot.release_s, 360) == ORANGE).all(axis=2))
        assert x1 < columns.mean() < x2
        assert abs(rows.mean() - top) < 8
        arrival = ball_at(game.scene_at(shot.release_s), shot.release_s + FLIGHT_S[shot.action])
        assert arrival[:2] == pytest.approx(BASKETS[shot.team])


@pytest.mark.parametrize("seed", range(5))
def test_a_full_length_game_has_all_that_makes_alignment_hard(seed):
    game = script_game(0, DemoSettings(full_length=True, seed=seed))
    assert game.duration_s > 1.5 * 3600
    assert game.shots[-1].period >= 5
    assert {scene.view for scene in game.scenes} == {"live", "replay", "advert"}
    assert {"1 of 1", "1 of 2", "2 of 2"} <= {shot.trip for shot in game.shots}
    delays = [shot.logged_s - shot.release_s for shot in game.shots]
    assert -0.5 <= min(delays) < 0 < 2 < max(delays) <= 2.5
    for first, second in pairwise(game.shots):
        assert (first.period, -first.logged_clock_s) <= (second.period, -second.logged_clock_s)
        assert first.score_shown_s < second.score_shown_s
        if second.trip == "2 of 2":
            assert first.logged_clock_s == second.logged_clock_s
        if second.made:
            assert game.score_shown_at(second.release_s + 2) != second.score
            assert game.score_shown_at(second.score_shown_s) == second.score
    for first, second in pairwise(game.scenes):
        assert first.end_s == second.start_s
        left_s = second.clock_s if first.period == second.period else 0
        assert first.clock_at(first.end_s) == pytest.approx(left_s)
    for view in ("replay", "advert"):
        scene = next(scene for scene in game.scenes if scene.view == view)
        assert render_frame(game, scene.start_s + 1, 144).shape == (144, 256, 3)


def test_clocks_read_as_on_television():
    shown = [show_clock(clock_s) for clock_s in (720, 719.9, 60, 59.99, 8.3, 0)]
    assert shown == ["12:00", "11:59", "1:00", "59.9", "8.3", "0.0"]


def test_videos_show_what_the_script_says(tmp_path):
    settings = DemoSettings(height=144, fps=10, train_games=1, train_shots=1, tube_videos=1)
    game = script_game(0, settings)
    render_game(tmp_path / "game.mp4", 0, settings)
    with Video(tmp_path / "game.mp4") as video:
        assert (video.width, video.height, video.fps) == (256, 144, 10)
        decoded = video.at(2.0).rgb().astype(int)
    errors = [np.abs(decoded - render_frame(game, t, 144)).mean() for t in (1.9, 2.0, 2.1)]
    assert np.argmin(errors) == 1

    paths = [tmp_path / f"{action}.mp4" for action in drills.ACTIONS]
    render_drills(paths, settings)
    with Video(paths[-1]) as video:
        assert len(video.frame_times()) == drills.FRAMES
