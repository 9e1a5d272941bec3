import numpy as np
import pytest
from scipy.stats import bootstrap
from toy import toy_study

from whodunk.grounding.comparison import compare_experiments, paired_interval
from whodunk.grounding.scores import GroundingResults
from whodunk.grounding.settings import ProtocolSettings
from whodunk.grounding.stages import plan_study


def test_the_interval_is_scipys_for_one_repeat():
    rng = np.random.default_rng(0)
    frames = rng.integers(5, 60, 30)
    gained = rng.binomial(frames, 0.2) - rng.binomial(frames, 0.1)
    theirs = bootstrap(
        (gained, frames),
        lambda a, b, axis: a.sum(axis) / b.sum(axis),
        paired=True,
        method="percentile",
        random_state=0,
    ).confidence_interval
    assert paired_interval(gained[None], frames[None], 0) == pytest.approx(theirs, abs=0.003)


def test_a_gain_in_one_game_is_no_proof_however_many_frames_it_has(tmp_path):
    clips, truth = toy_study(tmp_path, train=60, games=12)
    plan = plan_study(clips, truth, ProtocolSettings(levels=[1, 2], repeats=2), 0)
    number = clips.table.game.str.extract(r"(\d+)")[0].fillna("0").astype(int).to_numpy()

    def right_in(games):
        boxes = np.where((number < games)[:, None, None], truth.boxes, np.nan)
        lower = {"given_boxes": boxes + 99, "free_boxes": boxes, "free_action": 0}
        runs = [lower, lower | {"given_boxes": boxes}] * 2  # only the top level counts
        made = {name: [run[name] for run in runs] for name in lower}
        return GroundingResults(clips, truth, plan, {"semi": made})

    studies = {"base": right_in(6), "same": right_in(6), "one": right_in(7), "all": right_in(12)}
    table = compare_experiments(studies, dict.fromkeys(studies, "paper"), ["semi"], "toy", 0)
    found = table.frame["transductive"]
    tabled = studies["one"].accuracies().query("model == 'semi' and level == 2 and action == ''")
    tabled = tabled.query("measure == 'given' and setting == 'transductive'").accuracy.mean()
    assert found.accuracy["one"] == pytest.approx(tabled)
    assert found.loc["same"].tolist()[1:] == [0, 0, 0]
    assert found.low["one"] == 0 < found.change["one"] < found.high["one"]
    assert 0.1 < found.low["all"] < found.change["all"] < found.high["all"] < 0.9
    assert table.cells.loc["all"].tolist()[:4] == ["semi-supervised", "toy", "5", "paper"]
    assert table.cells["inductive"].loc["all"].tolist() == ["1.000", "0.000", "n/a", "n/a"]
    assert table.best == [[3, 4]] and "n/a for inductive" in table.notes[0]
