"""From each candidate's log-odds to one actor a frame."""

from dataclasses import dataclass

import numpy as np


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
    """With `track`, nobody stands in for an actor who left the picture, except after a cut."""
    best = scores.argmax(-1)
    beaten = (mask & (np.arange(mask.shape[-1]) != best[..., None])).any(1) & track
    return np.where(mask.any(-1) & ~np.take_along_axis(beaten, best, 1), best, -1)
