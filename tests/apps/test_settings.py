"""config.yaml, --configfile and --config, through the commands."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from whodunk.apps.cli import app
from whodunk.apps.cli.settings import take_layers
from whodunk.errors import UserError
from whodunk.project.config import read_config
from whodunk.project.layers import Layers
from whodunk.vision.detection.detector import Detections
from whodunk.vision.detection.settings import DETR

OWN = "detect: {candidates: 2, height: 100}\ngrounding: {prior: 3, steps: 7}\nresults: own\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config.yaml").write_text(OWN + "tubes: {hvc: {max_tubes: 3}}")
    Path("more.yaml").write_text("detect: {height: 200}\ngrounding:\n")


def whodunk(typed):
    return CliRunner().invoke(app, typed.split(), catch_exceptions=False)


@pytest.mark.parametrize(
    ("options", "rows", "height", "model"),
    [
        ("", 2, 100, "basketball"),
        ("--configfile more.yaml", 2, 200, "basketball"),
        ("--config detect.height=300 --configfile=more.yaml", 2, 300, "basketball"),
        ("--config=detect.height=300 detect.candidates=4 --candidates 1", 1, 300, "basketball"),
        ("--config sport=generic", 2, 100, DETR),
    ],
)
def test_detect_obeys_each_layer(monkeypatch, options, rows, height, model):
    def load_detector(settings):
        assert (settings.height, settings.model) == (height, model)
        return lambda _: [Detections(np.ones((5, 4)), np.full(5, 0.9))]

    monkeypatch.setattr("whodunk.vision.detection.load.load_detector", load_detector)
    Image.new("RGB", (8, 8)).save("a.png")
    assert whodunk(f"detect {options} a.png").stdout.count("a.png") == rows


@pytest.mark.parametrize(("options", "most"), [("", 3), ("--config tubes.hvc.max_tubes=5", 5)])
def test_propose_obeys_them(monkeypatch, options, most):
    def propose(video, method, settings):
        raise UserError(f"{settings.hvc.max_tubes} tubes, {settings.person.detections} looks")

    monkeypatch.setattr("whodunk.tubes.propose.propose", propose)
    with pytest.raises(UserError, match=f"^{most} tubes, 10 looks"):  # not the demo's 4
        whodunk(f"propose v.mp4 {options}")


@pytest.mark.parametrize(
    "assignment", ["grounding.prior=0", "grounding={prior: 0}", 'grounding={"prior": 0}']
)
def test_an_assignment_leaves_the_rest_of_its_section(assignment):
    grounding = read_config(Layers(["more.yaml"], [assignment])).grounding
    assert (grounding.prior, grounding.steps) == (0, 7)


def test_text_stays_text_and_nothing_unsets():
    config = read_config(Layers([], ["name=1.10", "data=a=b: c", "results="]))
    assert (config.name, config.data, config.results) == ("1.10", Path("a=b: c"), Path("results"))


@pytest.mark.parametrize(
    ("command", "typed", "files", "assignments", "rest"),
    [
        ("plays", "--configfile a.yaml b.yml game.json", "a.yaml b.yml", "", "game.json"),
        ("run", "--configfile a.yaml b.json -n", "a.yaml b.json", "", "-n"),
        ("check", "--configfile a --configfile b", "a b", "", ""),
        ("run", "-C a=1 b.c=2 out/x=1.csv", "", "a=1 b.c=2", "out/x=1.csv"),
        ("track", "--config a=1 -- --config b=2", "", "a=1", "-- --config b=2"),
    ],
)
def test_the_options_leave_a_command_its_arguments(command, typed, files, assignments, rest):
    expected = Layers(files.split(), assignments.split()), rest.split()
    assert take_layers(command, typed.split()) == expected


@pytest.mark.parametrize(
    "command",
    [
        *("detect a.png", "track v.mp4", "locate v.mp4", "propose v.mp4", "clock v.mp4"),
        *("align v.mp4 p.json", "plays p.json", "annotate", "export csv -", "import a.xml"),
    ],
)
def test_a_command_names_a_wrong_setting_before_any_work(command):
    with pytest.raises(UserError, match=r"^--config: There is no setting grounding\.priur.*prior"):
        whodunk(f"{command} --config grounding.priur=0")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--config detect.height=tall", "^--config: Setting detect.height is 'tall'"),
        ("--config detect.height=", "^--config: Setting detect.height is None"),
        ("--config detect=5", "^--config: Setting detect is '5'"),
        ("--config seed.x=1", "^--config: Setting seed is"),
        ("--config protocol.levels=[1,", "cannot be read. Write a list"),
        ("--config seed", "--config needs NAME=VALUE"),
        ("--configfile", "--configfile needs"),
        ("--configfile gone.yaml", "gone.yaml cannot be read"),
        ("--configfile bad.yaml more.yaml --config detect.ball=no", "^bad.yaml: Setting detect.c"),
    ],
)
def test_a_bad_value_is_explained_with_its_layer(options, message):
    Path("bad.yaml").write_text("detect: {candidates: 0}")
    with pytest.raises(UserError, match=message):
        whodunk(f"track v.mp4 {options}")


@pytest.mark.parametrize("command", ["check", "run"])
def test_the_program_ends_without_a_traceback(command):
    typed = [sys.executable, "-m", "whodunk", command, "--config", "grounding.prior=much"]
    done = subprocess.run(typed, capture_output=True, text=True, timeout=120)
    said = done.stdout + done.stderr
    assert done.returncode == 1 and "Traceback" not in said
    assert "--config: Setting grounding.prior is 'much'" in said
