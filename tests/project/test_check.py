import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from transcode import ffmpeg
from typer.testing import CliRunner

from whodunk.apps.cli import app
from whodunk.basketball.sport import BASKETBALL
from whodunk.demo.settings import DemoSettings
from whodunk.demo.sheets import write_demo
from whodunk.io.video.write import write_video
from whodunk.project.check import check_project
from whodunk.project.layers import Layers


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_demo("demo", DemoSettings(train_games=1, tube_videos=0))
    for shade, name in enumerate(("a.mp4", "b.mp4")):
        write_video(name, [np.full((48, 64, 3), 99 * shade, np.uint8)] * 20, 10)
    write(
        config="data: .\nplays: {saved: saved}",
        videos="video,split,plays\na.mp4,train,demo/espn/game-1.json\nb.mp4,test,401585607",
        events="video,time_s,action,play_id\na.mp4,1,dunk,",
        boxes="video,time_s,x1,y1,x2,y2\na.mp4,1,5,5,20,40",
    )


def write(mode="w", **files):
    for name, text in files.items():
        with open(f"{name}.yaml" if name == "config" else f"{name}.csv", mode) as file:
            file.write(text + "\n")


def test_a_sound_project_passes(project):
    result = CliRunner().invoke(app, ["check"])
    assert (result.exit_code, result.stdout) == (0, "")
    assert "Games: 2, videos: 2" in result.stderr


def test_every_problem_is_listed_once(project, monkeypatch):
    Path("broken.mp4").write_bytes(Path("a.mp4").read_bytes()[:300])
    Path("error.json").write_text('{"code": 404}')
    shutil.copy("b.mp4", "c.mp4")
    write(
        "a",
        config="sead: 1\nclips: {frames: 0}",
        videos="gone.mp4,train,\nbroken.mp4,train,\nc.mp4,test,error.json\nd.mp4,valid,\n"
        "demo/boxes.csv,test,https://www.espn.com/nfl/",
        events="a.mp4,99,dunk,\na.mp4,1.5,dunk,12345\nbroken.mp4,1,dunk,\ngone.mp4,1,dunk,",
        boxes="a.mp4,1.5,500,500,600,600\na.mp4,0.5,5,5,x,40\nbroken.mp4,1,5,5,20,40",
    )
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    result = CliRunner().invoke(app, ["check"])
    expected = [
        "ffmpeg is not installed",
        "config.yaml: Setting clips.frames is 0",
        "config.yaml: There is no setting sead",
        "videos.csv, row 7: split 'valid'",
        "boxes.csv, row 4: x2 'x'",
        "videos.csv, row 4: gone.mp4 does not exist",
        "events.csv, row 3: 99 s is past the end of a.mp4",
        "boxes.csv, row 3: the box lies outside a.mp4",
        "has no shot 12345",
        "broken.mp4 is not a readable video",
        "error.json",
        "boxes.csv is not a readable video",
        "videos.csv, row 8: https://www.espn.com/nfl/ does not name",
    ]
    assert result.exit_code == 1
    for text, line in zip(expected, result.stdout.splitlines(), strict=True):
        assert text in line


def test_a_saved_reply_is_checked(project):
    Path("saved").mkdir()
    Path("saved/401585607.reply").write_text("<html>Not found</html>")
    (problem,) = check_project(Layers())[1]
    assert "row 3" in problem and "401585607.reply" in problem


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"config": "data:"}, "Write `data: .` in config.yaml"),
        ({"config": "data: elsewhere"}, "There is no videos.csv in elsewhere"),
        ({"config": "data: .\ndata: ."}, "line 2: `data` is already set"),
        ({"config": "data: .\nresults: ."}, "lies in the results folder"),
        ({"config": "data: .\nresults: demo"}, "game-1.json lies in the results folder"),
        ({"config": "data: .\nplays: {saved: results/plays}"}, "lies in the results folder"),
        ({"videos": "video,split\na.mp4,test"}, "nothing to learn from"),
        ({"videos": "video,split\na.mp4,trian\nb.mp4,test"}, "split 'trian'"),
        ({"config": "data: .\nmodel: gone"}, "The model gone does not exist"),
    ],
)
def test_a_project_that_cannot_run_is_explained(project, files, message):
    write(**files)
    (problem,) = check_project(Layers())[1]
    assert message in problem


@pytest.mark.parametrize(("other", "count"), [("", 0), ("sead: 1", 1)])
def test_a_given_model_needs_no_training_game(project, other, count):
    config = f"data: .\nmodel: {BASKETBALL.model}\n{other}"
    write(config=config, videos="video,split\na.mp4,test")
    assert len(check_project(Layers())[1]) == count


@pytest.mark.parametrize(
    ("events", "message"),
    [
        ("video,time_s,action\na.mp4,1,passé\nb.mp4,1,dunk".encode("cp1252"), "is not UTF-8"),
        (b"file,time_s,action\na.mp4,1,dunk\nb.mp4,1,dunk", "no header row"),
        (b"video,time_s,action\na.mp4,1,dunk\nb.mp4,soon,dunk", "is not a number"),
    ],
)
def test_rows_that_were_not_read_lead_to_no_further_advice(project, events, message):
    write(videos="video,split\na.mp4,train\nb.mp4,test")
    Path("events.csv").write_bytes(events)
    (problem,) = check_project(Layers())[1]
    assert message in problem


def test_a_video_whose_end_has_no_pictures_is_named(project):
    for codec in ("libx264", "mpeg2video"):
        ffmpeg("-f", "lavfi", "-i", "testsrc2=s=64x48:d=4", "-c:v", codec, f"{codec}.ts")
    Path("b.mp4").write_bytes(Path("libx264.ts").read_bytes() + Path("mpeg2video.ts").read_bytes())
    (problem,) = check_project(Layers())[1]
    assert "b.mp4 lasts 8.0" in problem and "has no picture after" in problem


def test_the_sport_is_logged(project, caplog):
    with caplog.at_level(logging.INFO, "whodunk"):
        check_project(Layers())
    assert "The sport is basketball, since `sport` is not set and a game has `plays`" in caplog.text


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always Unicode")
def test_a_name_that_the_locale_cannot_spell(project):
    shutil.move("b.mp4", "é.mp4")
    Path("videos.csv").write_text(Path("videos.csv").read_text().replace("b.mp4", "é.mp4"), "utf-8")

    def check(utf8):
        locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": utf8}
        command = [Path(sys.executable).with_name("whodunk"), "check"]
        return subprocess.run(command, env=os.environ | locale, capture_output=True, text=True)

    refused = check("0")
    assert "PYTHONUTF8=1" in refused.stdout + refused.stderr
    assert "Traceback" not in refused.stderr
    assert check("1").returncode == 0


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("vgg16", "Did you mean timm/vgg16.tv_in1k?"),
        ("timm/resnet18.a1_in1kk", "Did you mean timm/resnet18.a1_in1k?"),
        ("facebook/dinov2-smal", "Did you mean facebook/dinov2-small?"),
        ("AlexNet", "no such backbone"),
        ("./weights", "no such file or folder"),
        ("demo", "has no config.json"),
        ("timm/vit_tiny_patch16_224.augreg_in21k", "a transformer"),
        ("timm/resnet10t.c3_in1k", None),
        ("my-lab/court-resnet", None),
        ("alexnet", None),
    ],
)
def test_a_wrong_backbone_is_named_once(project, name, said):
    write("a", config=f"features: {{backbone: {name}}}\nexperiments: {{same: }}")
    problems = check_project(Layers())[1]
    assert len(problems) == bool(said)
    assert all(p.startswith("Setting features.backbone") and said in p for p in problems)


def test_experiments_and_methods_are_checked(project):
    experiments = "{a: {features: {backbone: vgg}}, b: {grounding: {without_cues: [bal_*]}}}"
    write("a", config=f"experiments: {experiments}\nmethods: {{Mine: mine.csv, Right: boxes.csv}}")
    backbone, cue, method = check_project(Layers())[1]
    assert "experiments.a.features.backbone" in backbone and "bal_*, which is no cue" in cue
    assert method.startswith("mine.csv does not exist")
