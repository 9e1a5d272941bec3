from dataclasses import replace

import numpy as np
import pytest
from toy import toy_study

from whodunk.grounding.protocol import Plan
from whodunk.grounding.scores import GroundingResults
from whodunk.grounding.settings import ProtocolSettings
from whodunk.grounding.stages import plan_study


def test_draws_are_nested_shared_and_different(tmp_path):
    clips, truth = toy_study(tmp_path, train=30)
    plan = plan_study(clips, truth, ProtocolSettings(), 0)
    assert [len(plan.runs[name]) for name in ("supervised", "attention", "amounts")] == [25, 25, 10]
    for run, semi in zip(plan.runs["supervised"], plan.runs["semi"], strict=True):
        assert list(run.targets) == list(semi.targets) == plan.drawn[run.repeat][: 2 * run.level]
        assert np.bincount(clips.actions[list(run.targets)]).tolist() == [run.level] * 2
    assert len({clip for draw in plan.drawn for clip in draw}) == 50
    assert {len(run.pool) for run in plan.runs["amounts"]} == {16, 32}
    assert all(clips.training[[*r.pool, *r.targets]].all() for v in plan.runs.values() for r in v)
    plan.save(tmp_path / "plan.json")
    assert (
        Plan.load(tmp_path / "plan.json") == plan != plan_study(clips, truth, ProtocolSettings(), 1)
    )


def test_no_box_outside_the_draws_reaches_training(tmp_path):
    """The plan is all that training learns of the truth."""
    clips, truth = toy_study(tmp_path)
    settings = ProtocolSettings(levels=[1, 2], repeats=2)
    plan = plan_study(clips, truth, settings, 0)
    moved = np.roll(truth.overlaps, 1, -1)
    moved[np.ravel(plan.drawn)] = truth.overlaps[np.ravel(plan.drawn)]
    other = plan_study(clips, replace(truth, overlaps=moved), settings, 0)
    changed = [name for name in plan.runs if plan.runs[name] != other.runs[name]]
    assert changed == ["all_boxes", "final"]
    assert not any(run.targets for run in plan.runs["weak"])


def test_the_protocol_shrinks_to_the_scarcest_class(tmp_path):
    clips, truth = toy_study(tmp_path)
    truth.boxes[5::2] = np.nan
    plan = plan_study(clips, truth, ProtocolSettings(), 0)
    assert {run.level for run in plan.runs["semi"]} == {1, 2}
    assert plan.level_limit == "layup has 2 boxed training clips"


@pytest.mark.parametrize(("games", "folds"), [(7, 3), (2, 5), (1, 5), (7, 0)])
def test_no_clip_is_scored_by_a_run_that_saw_its_game(tmp_path, games, folds):
    """Each run here is right in the games that it saw, with boxes or without, and in no other."""
    clips, truth = toy_study(tmp_path, games=games)
    truth.boxes[:3] = np.nan
    plan = plan_study(clips, truth, ProtocolSettings(folds=folds), 0)
    runs, game = plan.runs["all_boxes"], clips.table.game
    saw = np.array([game.isin(game[[*run.targets, *run.pool]]) for run in runs])
    given = np.where(saw[..., None, None], truth.boxes, np.nan)
    results = GroundingResults(clips, truth, plan, {"all_boxes": {"given_boxes": given}})
    hits, boxed = results.unseen_hits("all_boxes"), truth.visible.any(1)
    folded = min(games, folds) > 1
    assert len(runs) == 1 + folded * min(games, folds)
    np.testing.assert_array_equal(hits[boxed & clips.training], 0 if folded else np.nan)
    np.testing.assert_array_equal(hits[~clips.training], 0)
