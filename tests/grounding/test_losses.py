import itertools
from math import log

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from whodunk.grounding import losses
from whodunk.grounding.targets import NOBODY, UNKNOWN

# Two candidates, with the probabilities of two actions and the background.
ON_PAPER = torch.tensor([[0.5, 0.25, 0.25], [0.1, 0.3, 0.6]]).log()


def one_frame(logits, action, target, mask=None, background=True):
    mask = torch.ones(len(logits), dtype=torch.bool) if mask is None else mask
    action, target = torch.tensor(action), torch.tensor([target])
    return losses.frame_losses(logits[None], action, target, mask[None], background)[0]


def assignment_loss(logits, action, actor, background):
    """Eq. 1 summed over one assignment of labels, as the paper writes it."""
    loss = -logits.log_softmax(-1)
    others = sum(loss[j, -1] for j in range(len(logits)) if j != actor) if background else 0
    return float(others + (loss[actor, action] if actor != NOBODY else 0))


@pytest.mark.parametrize(
    ("action", "target", "background", "expected"),
    [
        (0, UNKNOWN, True, -log(0.5 * 0.6)),
        (1, UNKNOWN, True, -log(0.25 * 0.6)),  # although the other has the higher action score
        (0, 1, True, -log(0.25 * 0.1)),
        (0, NOBODY, True, -log(0.25 * 0.6)),
        (1, UNKNOWN, False, -log(0.3)),
        (0, 1, False, -log(0.1)),
        (0, NOBODY, False, 0),
    ],
)
def test_values_worked_out_on_paper(action, target, background, expected):
    loss = one_frame(ON_PAPER, action, target, background=background)
    assert loss.item() == pytest.approx(expected, abs=1e-6)


@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(0, 2), st.booleans())
def test_losses_and_choices_match_enumeration(seed, count, action, background):
    logits = 3 * torch.randn(count, 4, generator=torch.Generator().manual_seed(seed))
    each = {
        (actor, label): assignment_loss(logits, label, actor, background)
        for actor, label in itertools.product(range(count), range(3))
    }
    labelled = [each[actor, action] for actor in range(count)]
    nobody = assignment_loss(logits, action, NOBODY, background)
    for target, expected in [(UNKNOWN, min(labelled)), (NOBODY, nobody), *enumerate(labelled)]:
        loss = one_frame(logits, action, target, background=background)
        assert loss.item() == pytest.approx(expected, abs=1e-4)
    log_odds = losses.log_odds(logits, background)
    assert labelled[log_odds[:, action].argmax()] == pytest.approx(min(labelled), abs=1e-4)
    assert each[divmod(log_odds.argmax().item(), 3)] == pytest.approx(min(each.values()), abs=1e-4)


@pytest.mark.parametrize("target", [UNKNOWN, NOBODY, 1])
@pytest.mark.parametrize("background", [True, False])
def test_padding_changes_no_loss_or_gradient(target, background):
    plain = ON_PAPER.clone().requires_grad_()
    padded = torch.cat([ON_PAPER, torch.tensor([[50.0, -9, -70]])]).requires_grad_()
    expected = one_frame(plain, 0, target, background=background)
    loss = one_frame(padded, 0, target, torch.tensor([True, True, False]), background)
    (expected + loss).backward()
    torch.testing.assert_close(loss, expected)
    torch.testing.assert_close(padded.grad, torch.cat([plain.grad, torch.zeros(1, 3)]))


def test_a_frame_without_candidates_costs_nothing():
    assert one_frame(ON_PAPER, 0, UNKNOWN, torch.tensor([False, False])) == 0


def test_one_person_is_the_actor_through_its_clip_where_the_paper_chooses_anew():
    gain = torch.tensor([[2 * log(9), 0, 99], [0, 2 * log(3), 99]])
    mask = torch.tensor([[True, True, False]] * 2)
    assert losses.latent_actor(gain, mask, False).tolist() == [[1, 0, 0], [0, 1, 0]]
    assert losses.latent_actor(gain, mask, True).tolist() == [[1, 0, 0]] * 2


def test_each_side_of_a_cut_has_an_actor():
    gain = torch.tensor([[9.0, 0, 0], [0, -log(3), -log(9)]])
    mask = torch.tensor([[True, False, False], [False, True, True]])
    assert losses.latent_actor(gain, mask, True).tolist() == [[1, 0, 0], [0, 1, 0]]


def test_the_loss_of_a_clip_is_the_least_over_its_tracks():
    logits = torch.randn(3, 4, 3, generator=torch.Generator().manual_seed(0))
    mask, unknown = torch.ones(3, 4, dtype=torch.bool), torch.full((3,), UNKNOWN)
    loss = losses.frame_losses(logits, torch.tensor(0), unknown, mask, track=True).mean()
    logs = logits.log_softmax(-1).mean(0)
    each_as_actor = logs[:, -1].sum() - logs[:, -1] + logs[:, 0]
    torch.testing.assert_close(loss, -each_as_actor.max())


def test_boxed_frames_cost_the_same_with_tracks():
    logits, mask = ON_PAPER.expand(3, 2, 3), torch.ones(3, 2, dtype=torch.bool)
    about = logits, torch.tensor(0), torch.tensor([0, 1, NOBODY]), mask
    assert torch.equal(losses.frame_losses(*about, track=True), losses.frame_losses(*about))


def test_attention_worked_out_on_paper():
    usable, frames = torch.tensor([True, True, False]), torch.tensor([2.0, 6.0, 99.0])
    weights = losses.attention_weights(torch.tensor([log(3), 0, 7]), usable)
    assert weights.tolist() == pytest.approx([0.75, 0.25, 0])
    assert losses.attended_loss(frames, weights, usable).item() == pytest.approx(2 * (1.5 + 1.5))
    assert losses.entropy(weights).item() == pytest.approx(-0.75 * log(0.75) - 0.25 * log(0.25))
    even = losses.attention_weights(torch.zeros(3), usable)
    assert losses.attended_loss(frames, even, usable).item() == pytest.approx(2 + 6)
