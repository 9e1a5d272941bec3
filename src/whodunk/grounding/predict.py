"""From each candidate's gains to one actor a frame."""

from dataclasses import dataclass

import numpy as np

JUMP = 1e-4  # the chance of going on as anybody at all, which gets a track through a cut


@dataclass(frozen=True)
class Prediction:
    """Each is [..., T]. A frame without candidates has the candidate -1."""

    given: np.ndarray  # the candidate when the action is known: eq. 8
    given_score: np.ndarray
    free: np.ndarray  # the candidate when it is not: eq. 9
    free_action: np.ndarray


def predict(
    gains: np.ndarray, actions: np.ndarray, mask: np.ndarray, links: np.ndarray, track: bool
) -> Prediction:
    """For N clips: `gains` [N, T, K, actions], `mask` [N, T, K] and `links` [N, T - 1, K, K]."""
    seen = mask.any(-1)
    gains = np.where(mask[..., None], gains.astype(np.float32), -np.inf)
    gains[~seen] = 0  # a path goes through an empty frame freely
    totals = over_all_tracks(gains, links + JUMP) if track else gains
    labelled = np.take_along_axis(totals, actions[:, None, None, None], -1)[..., 0]
    given = labelled.argmax(-1)
    own = np.take_along_axis(gains, actions[:, None, None, None], -1)[..., 0]
    shares = np.exp(own - own.max(-1, keepdims=True))
    score = np.take_along_axis(shares, given[..., None], -1)[..., 0] / shares.sum(-1)
    free_action = totals.max(-2).argmax(-1)
    return Prediction(
        np.where(seen, given, -1),
        np.where(seen, score, 0),
        np.where(seen, totals.max(-1).argmax(-1), -1),
        np.where(seen, free_action, -1),
    )


def over_all_tracks(gains: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """The log weight of all tracks through each candidate, by the forward-backward algorithm."""
    forward, backward = gains.copy(), np.zeros_like(gains)
    steps = range(gains.shape[1] - 1)
    for t in steps:
        forward[:, t + 1] += _log_product(probabilities[:, t].swapaxes(1, 2), forward[:, t])
    for t in reversed(steps):
        backward[:, t] = _log_product(probabilities[:, t], gains[:, t + 1] + backward[:, t + 1])
    return forward + backward


def _log_product(matrices: np.ndarray, logs: np.ndarray) -> np.ndarray:
    top = logs.max(1, keepdims=True)
    return np.log(matrices @ np.exp(logs - top)) + top
