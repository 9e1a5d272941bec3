import numpy as np
import pytest
from toy import FRAMES, toy_study

from whodunk.grounding.methods import NO_DRAW, MethodRun
from whodunk.grounding.predict import chosen_boxes
from whodunk.grounding.scores import GroundingResults
from whodunk.grounding.settings import ProtocolSettings
from whodunk.grounding.stages import plan_study
from whodunk.grounding.tables import GroundingTables

PROTOCOL = ProtocolSettings(levels=[1, 2, 9], repeats=2, amounts=[0.2, 0.5])


def tables_of(clips, truth, methods=None):
    """For models that find every dunk and no layup, and call everything a dunk."""
    plan = plan_study(clips, truth, PROTOCOL, 0)
    chosen = np.where(clips.actions[:, None] == 0, truth.overlaps.argmax(-1), -1)
    given = chosen_boxes(clips.boxes, chosen)
    made = {"given_boxes": given, "free_boxes": truth.boxes, "free_action": 0 * chosen}
    predictions = {
        variant: {name: [values] * len(runs) for name, values in made.items()}
        for variant, runs in plan.runs.items()
    }
    study = GroundingResults(clips, truth, plan, predictions, methods or {})
    return GroundingTables(study, PROTOCOL, "toy", ["toy", "lost"]).all()


def test_tables_count_frames_and_explain_gaps(tmp_path):
    clips, truth = toy_study(tmp_path)
    truth.boxes[-1] = np.nan  # a hidden actor is not scored: 3 dunks and 2 layups remain
    tables = tables_of(clips, truth)
    assert tables["table1"].frame["Semi-supervised", 1].tolist() == [1, 0, 0.5, 0]
    assert tables["table1"].about["scored frames"] == str((16 - 4) * FRAMES)
    assert tables["table2"].frame["Supervised only", 2].tolist() == [1, 0, 0.6, 0]
    assert tables["table3"].frame["Supervised only", 2].tolist() == [0.6, 1, 0.6, 0]
    assert tables["table4"].cells.iloc[:, 2].to_dict() == {
        "3 (20%)": "n/a",
        "8 (50%)": "0.600",
        "16 (100%)": "0.600",
    }
    assert tables["table5"].cells.loc["overall"].tolist() == ["0.600", "0.600", "n/a"]
    assert "dunk has 8 boxed training clips" in tables["table5"].notes[0]
    assert all("No play was kept of lost" in " ".join(table.notes) for table in tables.values())
    baselines = tables["baselines"].frame["inductive", "mean"]
    assert baselines["random"] == pytest.approx((3 / 5 + 2 / 4) / 5)
    assert baselines["detector's ceiling"] == 1
    bold = {tables["baselines"].frame.index[row] for row, _ in tables["baselines"].best}
    assert "purely weak" in bold and not bold & {"random", "detector's ceiling"}
    assert tables["table2"].headings[:2] == ["supervised clips", "1"]
    for table in tables.values():
        assert table.about.items() >= {"backbone": "toy", "K": 5, "recipe": "default"}.items()


def test_the_model_with_all_boxes_needs_two_games_to_be_scored_on_training_clips(tmp_path):
    one, three = (
        tables_of(*toy_study(tmp_path / str(games), games=games))["baselines"] for games in (1, 3)
    )
    assert one.cells.loc["all boxes"].tolist()[::2] == ["n/a", "0.500"]
    assert three.cells.loc["all boxes"].tolist()[::2] == ["0.500", "0.500"]


def test_without_training_boxes_only_the_weak_model_is_scored(tmp_path):
    clips, truth = toy_study(tmp_path)
    truth.boxes[clips.training] = np.nan
    tables = tables_of(clips, truth)
    assert (tables["table2"].cells == "n/a").all(axis=None)
    assert "no training clip has a box" in tables["table2"].notes[0]
    assert tables["baselines"].frame["inductive", "mean"]["purely weak"] == 0.5


def test_a_method_gets_a_column_for_each_of_its_levels(tmp_path):
    clips, truth = toy_study(tmp_path)
    tested = np.where(clips.training[:, None, None], np.nan, truth.boxes)
    drawn = [MethodRun(1, 0, truth.boxes), MethodRun(1, 1, truth.boxes + 99)]
    methods = {"Plain": [MethodRun(0, NO_DRAW, tested)], "Few": [*drawn, MethodRun(2, 0, tested)]}
    tables = tables_of(clips, truth, methods)
    assert tables["table2"].cells.loc["overall"].tolist()[-3:] == ["1.000", "0.500", "1.000"]
    assert tables["table1"].cells.loc["overall"].tolist()[-3:] == ["n/a", "0.500", "n/a"]
    assert [column for row, column in tables["table2"].best if row == 2] == [9, 11]
    assert tables["baselines"].frame["inductive", "mean"][["Plain", "Few"]].tolist() == [1, 1]
    assert "Few gives only 1 of the 2 repeats." in tables["table2"].notes
