"""One miniature study, run once, and then what reruns after each kind of edit."""

import os
import shutil
import subprocess
from contextlib import chdir, contextmanager

import pandas as pd
import pytest
from miniature import CHECKOUT, Project, save_tiny_backbone

from whodunk.core.boxes import CORNERS
from whodunk.demo.settings import DemoSettings
from whodunk.demo.sheets import write_demo
from whodunk.grounding.dataset import ClipDataset
from whodunk.locate import locate
from whodunk.project.config import read_config
from whodunk.project.layers import Layers
from whodunk.project.scoring import score_file

TABLES = ["table1", "table2", "table3", "table4", "table5", "baselines"]
SCORING = {"score_grounding", "render_table", "draw_grounding", "list_actors", "predict_actors"}
TRAINING = SCORING | {"train_grounding", "render_page"}
CUES = TRAINING | {"compute_cues", "fit_inputs", "plan_runs"}
FEATURES = CUES | {"extract_features"}
TRACKS = FEATURES | {"track_players", "read_shirts"}
V1 = CHECKOUT / "tests/stored/v1"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a study")
    root = folder / "checkout"  # a copy, since tests edit its code
    for part in ("src", "workflow", "envs", "profiles"):
        shutil.copytree(CHECKOUT / part, root / part)
    shutil.copy(CHECKOUT / "Snakefile", root)
    demo = {
        "height": 180,
        "fps": 10,
        "train_games": 1,
        "train_shots": 10,
        "tube_videos": 0,
        "timed": True,
    }
    config = {
        "demo": demo,
        "clips": {"frames": 3},
        "detect": {"height": 180, "rate_hz": 5},
        "features": {"backbone": str(save_tiny_backbone(folder / "cnn")), "crop_px": [64, 32]},
        "protocol": {"levels": [1, 3], "repeats": 2, "amounts": [0.8]},
        "grounding": {"burn_in_steps": 20, "steps": 20},
    }
    project = Project(folder, config, root)
    write_demo(folder / "results/demo", DemoSettings(**demo))
    project.run("--until", "render_demo")
    shutil.move(folder / "results/demo", folder / "data")
    project.config |= {"data": "data", "name": "my_data"}
    project.run()
    return project


@contextmanager
def edited(path, change):
    before, stat = path.read_bytes(), path.stat()
    path.write_text(change(before.decode()))
    try:
        yield
    finally:
        path.write_bytes(before)
        os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def test_every_result_is_made(project):
    results = project.folder / "results"
    table = pd.read_csv(results / "tables/table2.csv", index_col=0, keep_default_na=False)
    assert list(table.index[-3:]) == ["three-point", "overall", "overall std"]
    assert table.loc["overall", ["data", "training clips", "scored frames"]].tolist() == [
        "my_data",
        10,
        15,
    ]
    assert table.loc["overall", "Semi-supervised with attention 1"] != "n/a"
    assert table.loc["overall", "Semi-supervised 3"] == "n/a"
    assert "has 2 boxed training clips" in table.notes.iloc[0]
    assert (
        len(list(results.glob("clips/*/*.mp4")))
        == len(pd.read_csv(results / "predictions.csv")) / 3
        == 15
    )
    assert all(
        (results / f"figures/{name}.{kind}").stat().st_size
        for name in ("predictions", "attention")
        for kind in ("png", "pdf")
    )
    assert not project.planned()


def test_locate_gives_the_boxes_of_the_workflow(project):
    results = project.folder / "results"
    listed = pd.read_csv(results / "predictions.csv").query("split == 'test'").dropna(subset="x1")
    (video,), model = set(listed.video), results / "models/final.safetensors"
    action = listed.action.iloc[0]
    listed = listed[listed.action == action].reset_index()
    found = locate(project.folder / "data" / video, listed.event_s.unique(), action, model)
    same = ["event_s", "time_s", *CORNERS]
    pd.testing.assert_frame_equal(found[same], listed[same], check_exact=True)
    near = ["score", "confidence"]  # the workflow embeds frames that it has stored as JPEG
    pd.testing.assert_frame_equal(found[near], listed[near], atol=0.05)


def test_both_reports_are_made(project):
    page = (project.folder / "results/report.html").read_text()
    assert all(f'id="{name}"' in page for name in [*TABLES, "ranking", "cards", "play-rows"])
    assert (project.folder / "results/headline.txt").read_text().startswith("The best model")
    said = project.run("--report", "snakemake.html")
    assert all(f"Adding {name}" in said for name in ("report.html", "table3.csv", "attention.png"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_tables_compile(project):
    inputs = "".join(rf"\input{{results/tables/{name}}}" for name in TABLES)
    document = r"\documentclass{article}\usepackage{booktabs}\begin{document}%s\end{document}"
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", document % inputs]
    run = subprocess.run(command, cwd=project.folder, capture_output=True, timeout=120)
    assert run.returncode == 0, run.stdout[-600:]


def test_one_table_is_only_rendered_again(project):
    table = project.folder / "results/tables/table3.tex"
    before = table.read_text()
    table.unlink()
    assert project.jobs("results/tables/table3.tex") == {"render_table": 1}
    assert table.read_text() == before


def test_adding_a_game_recomputes_no_other(project):
    data = project.folder / "data"
    (data / "new.mp4").write_bytes(b"a dry run does not read it")
    with (
        edited(data / "videos.csv", lambda text: text + "new.mp4,train\n"),
        edited(data / "events.csv", lambda text: text + "new.mp4,1,dunk\n"),
    ):
        jobs = project.planned()
    for rule in ("list_events", "cut_clips", "label_frames", "detect_players", "track_players"):
        assert jobs[rule] == 1
    assert jobs["extract_features"] == jobs["compute_cues"] == 1
    assert "parse_plays" not in jobs


@pytest.mark.parametrize(
    ("module", "rules"),
    [
        ("grounding/candidates.py", TRACKS),
        ("grounding/features/encoder.py", FEATURES),
        ("vision/cues.py", CUES),
        ("grounding/losses.py", TRAINING),
    ],
)
def test_editing_code_reruns_its_stage_and_what_follows(project, module, rules):
    with edited(project.root / "src/whodunk" / module, lambda text: text + "EDITED = 1\n"):
        assert set(project.planned()) == rules


@pytest.mark.parametrize(
    ("changes", "rules"),
    [
        ({"detect": {"candidates": 5}}, TRACKS | {"detect_players"}),
        ({"features": {"backbone": None}}, CUES),
        ({"grounding": {"steps": 21}}, TRAINING),
    ],
)
def test_editing_a_setting_reruns_its_stage_and_what_follows(project, changes, rules):
    assert set(project.planned(**changes)) == rules


def test_editing_a_box_reruns_no_detection_or_features(project):
    with edited(project.folder / "data/boxes.csv", lambda text: text.rsplit("\n", 2)[0]):
        jobs = project.planned()
    assert set(jobs) == TRAINING | {"label_frames", "plan_runs"}
    assert jobs["label_frames"] == 1


def test_changed_weights_rerun_the_features(project):
    with edited(project.folder / "cnn/config.json", lambda text: text + "\n"):
        assert set(project.planned()) == FEATURES | {"fetch_weights"}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("gone.mp4,train\n", "gone.mp4 does not exist"),
        ("a {1080p}.mp4,train\n", "has a brace"),
        ("events.csv,train\n", "events.csv has no plays"),
    ],
)
def test_a_useless_row_is_named(project, row, message):
    with edited(project.folder / "data/videos.csv", lambda text: text + row):
        assert message in project.run("--dry-run", succeeds=False)


def test_results_that_lost_their_history_are_all_redone(project):
    history = project.folder / ".snakemake"
    history.rename(kept := project.folder / "history")
    try:
        assert project.planned() == project.planned("--forceall")
    finally:
        shutil.rmtree(history)
        kept.rename(history)


def test_results_of_format_1_are_redone_from_the_detector_on(project, tmp_path):
    """Its detector wrote the candidates, and its backbone the features."""
    copy = shutil.copytree(project.folder, tmp_path / "released", symlinks=True)
    for new, old in {"detections": "candidates", "embeddings": "features"}.items():
        shutil.rmtree(copy / "results" / new)
        for path in (copy / "results" / old).iterdir():
            stat = path.stat()
            shutil.copyfile(V1 / f"{old}.h5", path)
            os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    planned = Project(copy, project.config, copy / "checkout").planned()
    assert set(planned) == TRACKS | {"detect_players"}


def test_a_copied_project_redoes_nothing(project, tmp_path):
    copy = shutil.copytree(project.folder, tmp_path / "a copy", symlinks=True)
    assert not Project(copy, project.config, copy / "checkout").planned()


def test_experiments_share_stages_and_leave_the_base_alone(project, tmp_path):
    copy = shutil.copytree(project.folder, tmp_path / "compared", symlinks=True)
    experiments = {"same": {}, "plain": {"features": {"backbone": None}}}
    changes = {"experiments": experiments, "compare": ["semi"]}
    compared = Project(copy, project.config | changes, copy / "checkout")
    assert compared.jobs("results/tables/experiments.csv") == {
        **dict.fromkeys(["compute_cues", "plan_runs", "fit_inputs", "train_grounding"], 2),
        **dict.fromkeys(["compare_experiments", "render_table"], 1),
    }
    table, base = (
        pd.read_csv(copy / f"results/tables/{name}.csv", index_col=0)
        for name in ("experiments", "baselines")
    )
    accuracy = base.loc["semi-supervised", "inductive mean"]
    assert table.loc[["base", "same"], "inductive accuracy"].tolist() == [accuracy] * 2
    assert table.loc["same", "inductive change"] == 0 and table.backbone["plain"] == "none"
    dataset = ClipDataset(copy / "results/experiments/plain", "test")
    assert len(dataset) == 5 and dataset[0]["appearance"].numel() == 0

    fewer = {"detect": {"candidates": 5}}
    added = {"few": fewer, "loose": fewer | {"grounding": {"prior": 1}}} | experiments
    jobs = compared.planned("results/experiments/loose/tables/table2.tex", "all", experiments=added)
    assert jobs["detect_players"] == jobs["extract_features"] == 2  # one a game
    assert jobs["fit_inputs"] == 2 and jobs["score_grounding"] == 1 and not jobs["cut_clips"]


def test_a_method_scores_in_the_tables_as_the_command_and_the_predictions_say(project, tmp_path):
    copy = shutil.copytree(project.folder, tmp_path / "scored", symlinks=True)
    methods = {"Mine & yours": "results/predictions.csv", "Oracle": "data/boxes.csv"}
    scored = Project(copy, project.config | {"methods": methods}, copy / "checkout")
    assert set(scored.jobs("results/tables/table2.csv")) == {"score_grounding", "render_table"}
    table = pd.read_csv(copy / "results/tables/table2.csv", index_col=0).loc["overall"]
    with chdir(copy):
        said = score_file("results/predictions.csv", read_config(Layers())).iloc[-1]
    overlaps = pd.read_csv(copy / "results/predictions.csv").query("split == 'test'").iou.dropna()
    assert (said.split, said.action, said.frames) == ("test", "overall", table["scored frames"])
    assert (overlaps > 0.5).mean() <= said.accuracy <= (overlaps >= 0.5).mean()  # they are rounded
    assert table["Mine & yours"] == pytest.approx(said.accuracy, abs=0.001)
    assert table["Oracle"] == 1


def test_a_trained_model_applies_to_matching_features_only(project):
    """Last, as it replaces predictions.csv."""
    predictions = project.folder / "results/predictions.csv"
    trained = pd.read_csv(predictions)
    shutil.copy(
        project.folder / "results/models/final.safetensors", project.folder / "mine.safetensors"
    )
    assert set(project.jobs(model="mine.safetensors")) == {
        "apply_model",
        "list_actors",
        "render_page",
    }
    pd.testing.assert_frame_equal(pd.read_csv(predictions), trained)
    said = project.run(succeeds=False, model=str(V1 / "shooter.safetensors"))
    assert "clips.frames is 3, not 9" in said
