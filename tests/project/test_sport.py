import pytest

from whodunk.io.sheets import read_sheets
from whodunk.project.config import load_config
from whodunk.project.sport_choice import settle_sport
from whodunk.vision.detection.settings import DETR, SHIPPED


@pytest.mark.parametrize(
    ("sport", "plays", "actions", "detector", "reason"),
    [
        (None, "401585607", ["block"], SHIPPED, "not set and a game has `plays`"),
        (None, "", ["block", "dunk"], SHIPPED, "the action `dunk`"),
        (None, "", ["shot"], SHIPPED, "the action `shot`"),
        (None, "", ["Made Shot", "pass"], SHIPPED, "the action `Made Shot`"),
        (None, "", ["jump-shot"], SHIPPED, "the action `jump-shot`"),
        (None, "", ["shot", "tackle"], DETR, "generic, since `sport` is not set and the sheets"),
        (None, "", ["shot put"], DETR, "name `shot put` and no basketball shot"),
        (None, "", ["Diving"], DETR, "name `Diving` and no basketball shot"),
        ("generic", "", ["shot"], DETR, "generic, as `sport` says, although"),
        ("basketball", "", ["block"], SHIPPED, "basketball, as `sport` says, although"),
        ("basketball", "", ["dunk"], SHIPPED, "basketball, as `sport` says. "),
    ],
)
def test_the_sport_is_chosen_and_explained(tmp_path, sport, plays, actions, detector, reason):
    rows = [f"a.mp4,{time_s},{action}" for time_s, action in enumerate(actions)]
    (tmp_path / "videos.csv").write_text(f"video,split,plays\na.mp4,train,{plays}\n")
    (tmp_path / "events.csv").write_text("\n".join(["video,time_s,action", *rows]))
    config, note = settle_sport(load_config({"sport": sport}), read_sheets(tmp_path))
    assert config.detect.model == detector
    assert reason in note and note.endswith(f"The detector is {detector}.")
