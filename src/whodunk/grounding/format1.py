"""What the feature files and models of format 1 lack."""

import numpy as np

ACTIONS = ["free-throw", "dunk", "layup", "two-point", "three-point"]
CUES = [
    *("confidence", "off_centre", "tall", "stretched", "near_basket"),
    *("ball_held", "ball_raised", "ball_overhead"),
    *("any_ball_held", "any_ball_raised", "any_ball_overhead"),
]
BY_CANDIDATE = ("appearance", "cues", "boxes", "mask")


def by_track(values: np.ndarray, links: np.ndarray) -> np.ndarray:
    """Reorder the slots of `values` [C, T, K, ...] so that each follows one person.

    Format 1 sorted each frame by score, and gave in `links` [C, T - 1, K, K] the probability that
    a candidate goes on as each of the next frame's.
    """
    from scipy.optimize import linear_sum_assignment

    values = values.copy()
    for clip, steps in zip(values, links, strict=True):
        slots = np.arange(clip.shape[1])
        for frame, step in zip(clip[1:], steps, strict=True):
            slots = linear_sum_assignment(step, maximize=True)[1][slots]
            frame[:] = frame[slots]
    return values
