"""Which networks the rules load."""

import pytest
from miniature import CHECKOUT, Project

from whodunk.core.provenance import code_files

DEMO = {"demo": {"tube_videos": 0}}


def test_alexnet_is_asked_of_torchvision_and_not_of_the_hub(tmp_path, monkeypatch):
    """A broken copy in torchvision's cache shows where it is looked for, without a network."""
    cached = tmp_path / "torch/hub/checkpoints/alexnet-owt-7be5be79.pth"
    cached.parent.mkdir(parents=True)
    cached.write_text("broken")
    monkeypatch.setenv("TORCH_HOME", str(tmp_path / "torch"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    said = Project(tmp_path, DEMO).run(
        "results/weights/alexnet.txt", recipe="paper", succeeds=False
    )
    assert "AlexNet's weights (alexnet) could not be loaded" in said


def test_fine_tuning_without_a_backbone_is_refused_before_any_job(tmp_path):
    project = Project(tmp_path, DEMO | {"recipe": "paper", "features": {"backbone": None}})
    assert "Set features.backbone" in project.run("--dry-run", succeeds=False)


@pytest.mark.parametrize("cues", ["vision/cues.py", "basketball/cues.py"])
def test_changing_a_cue_reruns_nothing_before_the_cues(cues):
    scripts = (CHECKOUT / "workflow/scripts").glob("*.py")
    reached = {s.stem for s in scripts if CHECKOUT / "src/whodunk" / cues in code_files(s)}
    assert "compute_cues" in reached
    assert reached.isdisjoint(
        ["read_clock", "align_plays", "cut_clips", "detect_players", "track_players"]
    )
    assert reached.isdisjoint(["list_events", "extract_features", "read_shirts"])
