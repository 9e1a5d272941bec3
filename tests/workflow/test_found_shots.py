"""A project with no labels, whose many short games share a shard."""

import json

import numpy as np
import pandas as pd
import pytest
from miniature import Project

from whodunk.demo.render import render_game
from whodunk.demo.script import script_game
from whodunk.demo.settings import DemoSettings
from whodunk.io.video.write import write_video

DEMO = DemoSettings(train_games=1, train_shots=2, test_games=0, test_shots=0, fps=10)


def test_it_ends_in_a_report_with_or_without_shots_and_takes_corrections(tmp_path):
    (data := tmp_path / "data").mkdir()
    blanks = "".join(f"{number}.mp4,test\n" for number in range(8))
    for number in range(8):
        write_video(data / f"{number}.mp4", np.zeros((3, 64, 64, 3), np.uint8), 10)
    (data / "videos.csv").write_text("video,split\n" + blanks)
    project, results = Project(tmp_path, {"data": "data"}), tmp_path / "results"
    assert project.jobs()["find_shots"] == 1
    assert "No shot was found" in (results / "report.html").read_text()

    render_game(data / "game.mp4", 0, DEMO)
    first_s, second_s = (shot.release_s for shot in script_game(0, DEMO).shots)
    (data / "videos.csv").write_text("video,split\n" + blanks + "game.mp4,test\n")
    (data / "events.csv").write_text(
        "video,time_s,within_s,action,player,period,drop\n"
        f"game.mp4,{first_s + 1},2,dunk,Ann,2,\ngame.mp4,{second_s},,,,,1\n"
    )
    assert project.jobs()["find_shots"] == 1
    assert [len(g) for g in json.loads((results / "shards.json").read_text()).values()] == [8, 1]
    events = pd.read_csv(results / "events.csv", dtype={"period": str}).astype(object).fillna("")
    assert events.time_s.tolist() == pytest.approx([first_s, second_s], abs=0.3)
    assert events[["status", "player", "period"]].values.tolist() == [
        ["kept", "Ann", "2"],
        ["dropped", "", ""],
    ]
    boxes = pd.read_csv(results / "predictions.csv")
    assert set(boxes.action) == {"dunk"} and boxes.x1.notna().all()
