import doctest

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from whodunk.errors import UserError
from whodunk.pmil import learner, search
from whodunk.pmil.learner import PMIL
from whodunk.pmil.objective import Hyper, Hypers, bag_log_odds, descent
from whodunk.pmil.sgd import make_bag, train, unit


def bag_loss(scores, positive, hyper):
    """The loss as the paper writes it."""
    p = torch.sigmoid(scores)
    none = torch.prod(1 - p)
    side = torch.sign(p - hyper.threshold).detach()
    hinge = torch.relu(hyper.margin - side * scores).mean()
    likelihood = 1 - none if positive else none
    return -hyper.bag_weight * torch.log(likelihood) + hyper.instance_weight * hinge


def planted(random, labels, instances=6, features=12):
    """Noise, in which the first instance of a bag points along its class's axis."""
    bags = random.normal(0, 0.3, (len(labels), instances, features))
    bags[np.arange(len(labels)), 0, labels] += 2
    return list(bags)


@given(st.integers(0, 10**6), st.integers(1, 12), st.booleans(), st.integers(0, 14))
def test_gradient_matches_autograd(seed, count, positive, keep):
    hyper = Hyper(bag_weight=3, instance_weight=0.7, margin=1.2, threshold=0.3, keep=keep)
    scores = torch.tensor(np.random.default_rng(seed).normal(-1, 2, count), requires_grad=True)
    if positive and 0 < keep < count:
        ranked = scores.sort(descending=True).values
        loss = bag_loss(ranked[:keep], True, hyper) + bag_loss(ranked[keep:], False, hyper)
    else:
        loss = bag_loss(scores, positive, hyper)
    loss.backward()
    ours = descent(scores.detach().numpy()[None], np.array([positive]), Hypers.stack([hyper]), True)
    np.testing.assert_allclose(-ours[0], scores.grad, atol=1e-5)


def test_models_trained_together_equal_the_papers_steps_taken_alone():
    random = np.random.default_rng(0)
    bags = [make_bag(unit(random.normal(size=(n, 5)))) for n in (1, 4, 3, 6, 2)]
    positive, seen = random.random((3, 5)) < 0.5, random.random((3, 5)) < 0.8
    grid = [Hyper(0.1, 2), Hyper(0.02, 5, 0.5), Hyper(0.5, 1, margin=0.4)]
    together = train(bags, positive, seen, Hypers.stack(grid), epochs=3, seed=1)

    for model, hyper in enumerate(grid):
        order, w = np.random.default_rng(1), torch.zeros(6, dtype=torch.float64)
        visits = [i for _ in range(3) for i in order.permutation(5) if seen[model, i]]
        for step, index in enumerate(visits, 1):
            w.requires_grad_()
            x, offsets = torch.tensor(bags[index].instances), torch.tensor(bags[index].offsets)
            loss = bag_loss(x.double() @ w + offsets, positive[model, index], hyper)
            (gradient,) = torch.autograd.grad(hyper.decay / 2 * w @ w + loss, w)
            w = (w - gradient / (hyper.decay * step)).detach()
            w /= max(1, w.norm() * hyper.decay**0.5)
        np.testing.assert_allclose(together[model], w, atol=1e-3)


@pytest.mark.parametrize("level", [-1000, -50, 0, 50, 1000])
def test_extreme_scores_give_finite_odds_and_gradients(level):
    scores = np.full((2, 10_000), level, dtype=np.float32)
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        pull = descent(scores, np.array([True, False]), Hypers.stack([Hyper()] * 2), False)
        assert np.isfinite(pull).all()
        assert bag_log_odds(scores + 1)[0] > bag_log_odds(scores)[0]
    if level < 0:  # a positive bag that is far off still pulls with its full weight
        assert pull[0].sum() == pytest.approx(Hyper().bag_weight, rel=1e-3)


def test_bags_of_ten_thousand_neither_overflow_nor_stall():
    random = np.random.default_rng(0)
    labels = np.arange(12) % 2
    bags = random.normal(0, 1, (12, 10_000, 24))
    bags[labels == 1, :100, 0] = 50
    model = PMIL([Hyper(0.001)], epochs=100).fit(list(bags[:8]), labels[:8])
    assert max(s.argmax() for s in model.instance_scores(list(bags[9::2]))) < 100
    assert model.predict(list(bags[8:])).tolist() == labels[8:].tolist()


def test_classes_are_learnt_one_against_all_and_the_search_rejects_a_bad_point():
    random = np.random.default_rng(0)
    labels, names = np.arange(18) % 3, np.array(["dive", "kick", "run"])
    deaf = Hyper(decay=1e4, bag_weight=1e-4)
    model = PMIL([deaf, Hyper(keep=2)], epochs=10).fit(planted(random, labels), names[labels])
    assert (model.hyper_, model.held_out_accuracy_) == (Hyper(keep=2), 1)
    new = planted(random, labels)
    assert model.predict_proba(new).argmax(1).tolist() == labels.tolist()
    scores = model.instance_scores(new)
    assert {each[label].argmax() for each, label in zip(scores, labels, strict=True)} == {0}


def test_a_prior_decides_between_equal_instances():
    labels = np.arange(6) % 2
    model = PMIL(epochs=2).fit(planted(np.random.default_rng(0), labels), labels)
    assert model.instance_scores([np.ones((3, 12))], [[1, 5, 2]])[0].argmax() == 1


def test_folds_leave_out_one_of_each_class_but_never_its_only_bag():
    labels = np.array([0, 0, 0, 1, 1, 2])
    left_out = search.leave_one_per_class_out(labels, most_folds=9, seed=0)
    assert [labels[fold].tolist() for fold in left_out] == [[0, 1]] * 3
    assert left_out.any(0).tolist() == [True] * 5 + [False]


def test_with_one_bag_a_class_the_first_grid_point_is_used():
    model = PMIL([Hyper(0.1), Hyper(0.2)]).fit([[[1, 0]], [[0, 1]]], ["a", "b"])
    assert (model.hyper_.decay, model.held_out_accuracy_) == (0.1, None)
    assert model.predict([[[0, 1]]]).tolist() == ["b"]


@pytest.mark.parametrize(
    ("bags", "labels", "message"),
    [
        ([[[1]], [[2]]], [1], "2 bags but 1 labels"),
        ([[[1]], [[2]]], [1, 1], "two labels"),
        ([[[1]], []], [0, 1], "Bag 1 has shape"),
        ([[[1]], [[1, 2]]], [0, 1], "Bag 1 has 2 features"),
        ([[[np.nan]], [[1]]], [0, 1], "Bag 0 holds NaN"),
    ],
)
def test_bad_bags_are_named(bags, labels, message):
    with pytest.raises(UserError, match=message):
        PMIL().fit(bags, labels)


def test_the_docstrings_example():
    assert doctest.testmod(learner) == (0, 2)


def test_tiger_is_within_three_points_of_rmi_svm(real_data):
    groups = [rows for _, rows in pd.read_csv(real_data / "mil" / "tiger.csv").groupby("bag")]
    bags = [make_bag(unit(rows.iloc[:, 2:].to_numpy())) for rows in groups]
    labels = np.array([rows.label.iloc[0] == 1 for rows in groups])
    left_out = np.arange(len(bags)) % 10 == np.arange(10)[:, None]
    weights = search.train_grid(bags, labels[None], left_out, [Hyper(0.005, 7, 1, 0.8)], 40, 0)
    odds = search.class_log_odds(bags, weights)
    assert search.held_out_quality(odds, labels.astype(int), left_out)[0] >= 0.845
