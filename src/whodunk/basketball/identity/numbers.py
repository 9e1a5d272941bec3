"""The numbers that a shirt can have, and the vote among the frames of a track."""

import numpy as np
from scipy.special import softmax

NUMBERS = (*map(str, range(100)), "00")
VOTE_WEIGHT = 4.0  # the most frames that a track is worth, since their errors are alike
HALF_WEIGHT_S = 0.2  # of legible track, which earns half of that
MAX_STEP_S = 0.2  # that one frame stands for
FRAME_ERROR = 0.02  # the chance that a frame shows another player's number


def _frequency(number: str) -> float:
    """Roughly. College rules long allowed only the digits 0 to 5, which a referee can signal."""
    if number != "00" and int(number) < 16:
        return 12 if int(number) < 6 else 8
    return 0.4 if max(number) > "5" and int(number) > 30 else 5 if int(number) < 36 else 2


PRIOR = np.array([_frequency(number) for number in NUMBERS], float)
PRIOR /= PRIOR.sum()


def vote(probabilities: np.ndarray, steps_s: np.ndarray | float, trust: np.ndarray) -> np.ndarray:
    """The log-likelihood ratio of each number, from those [N, NUMBERS] of N frames."""
    ratios = np.log(FRAME_ERROR + (1 - FRAME_ERROR) * probabilities / PRIOR)
    weights = np.minimum(steps_s, MAX_STEP_S) * trust * probabilities.max(1)
    return np.asarray(VOTE_WEIGHT * weights @ ratios / (HALF_WEIGHT_S + weights.sum(-1)[..., None]))


def posterior(votes: np.ndarray, prior: np.ndarray = PRIOR) -> np.ndarray:
    return np.asarray(softmax(votes + np.log(prior), -1))
