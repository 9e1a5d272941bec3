"""From each candidate's log-odds to one actor a frame."""

from dataclasses import dataclass

import numpy as np

from whodunk.core.boxes import iou

SAME_PERSON_IOU = 0.3
ACROSS_CUT = 2.0  # in log-odds


@dataclass(frozen=True)
class Prediction:
    """Each is [..., T]. A frame without an actor has the candidate -1."""

    given: np.ndarray  # the candidate when the action is known: eq. 8
    given_score: np.ndarray
    free: np.ndarray  # the candidate when it is not: eq. 9
    free_action: np.ndarray


def predict(log_odds: np.ndarray, actions: np.ndarray, mask: np.ndarray, track: bool) -> Prediction:
    """For N clips: `log_odds` [N, T, K, actions], `actions` [N] and `mask` [N, T, K]."""
    totals = candidate_scores(log_odds, mask, track)
    labelled = of_actions(totals, actions)
    given, free = (_best(scores, mask, track) for scores in (labelled, totals.max(-1)))
    score = np.take_along_axis(softmax(labelled), given[..., None], -1)[..., 0]
    action = np.take_along_axis(totals.argmax(-1), free[..., None], -1)[..., 0]
    return Prediction(given, np.where(given < 0, 0, score), free, np.where(free < 0, -1, action))


def chosen_boxes(boxes: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """[..., T, 4] from `boxes` [..., T, K, 4]. NaN where there was no candidate to choose."""
    picked = np.take_along_axis(boxes, chosen[..., None, None], -2)[..., 0, :]
    return np.where(chosen[..., None] >= 0, picked, np.nan)


def voted_boxes(
    log_odds: np.ndarray, actions: np.ndarray, mask: np.ndarray, boxes: np.ndarray, track: bool
) -> np.ndarray:
    """[N, T, 4]: the chosen box, averaged with those that overlap it by their probability.

    This is box voting (Gidaris and Komodakis, 2015). One person often has two tracks in a tangle.
    """
    best = chosen_boxes(boxes, predict(log_odds, actions, mask, track).given)
    if not track:
        return best
    shares = softmax(of_actions(candidate_scores(log_odds, mask, track), actions))
    votes = (shares * (iou(boxes, best[..., None, :]) > SAME_PERSON_IOU))[..., None]
    voted = (votes * boxes).sum(-2) / np.maximum(votes.sum(-2), 1e-9)
    return np.where(np.isnan(best), np.nan, voted)


def candidate_scores(log_odds: np.ndarray, mask: np.ndarray, track: bool) -> np.ndarray:
    """With `track`, a person has his mean over the clip in every frame. Padding is lowest."""
    present = mask[..., None]
    scores = np.where(present, log_odds.astype(np.float32), 0)
    if track:
        scores = scores.sum(1, keepdims=True) / np.maximum(present.sum(1, keepdims=True), 1)
    return np.where(present, scores, -1e4).astype(np.float32)


def of_actions(scores: np.ndarray, actions: np.ndarray) -> np.ndarray:
    return np.take_along_axis(scores, actions[:, None, None, None], -1)[..., 0]


def softmax(scores: np.ndarray) -> np.ndarray:
    shares = np.exp(scores - scores.max(-1, keepdims=True))
    return shares / shares.sum(-1, keepdims=True)


def _best(scores: np.ndarray, mask: np.ndarray, track: bool) -> np.ndarray:
    """Each frame's best candidate, or -1.

    With `track`, the frames that lack the clip's best get nobody. The exception is the best person
    across a cut, who may be the actor again if he scores nearly as high.
    """
    best, top = scores.argmax(-1), scores.max(-1)
    beaten = (mask & (np.arange(mask.shape[-1]) != best[..., None])).any(1)
    other = np.take_along_axis(beaten, best, 1) | (top < top.max(1, keepdims=True) - ACROSS_CUT)
    return np.where(mask.any(-1) & ~(other & track), best, -1)
