"""The ball's likeliest path through the peaks of its heatmaps, by the Viterbi algorithm.

In one frame a head can look more like the ball than the ball does. Over a second it seldom can.
"""

import numpy as np

from whodunk.core.boxes import transform

NEUTRAL_SCORE = 0.08  # a peak of this score neither helps nor hurts a path
SPEED = 1.5  # of a ball in flight, in frame heights a second
MAX_GAP_S = 0.5  # for which a path may go unseen
GAP_COST_PER_S = 1.5
START_COST = 4.0  # of a new path, as after a cut


def link_ball(
    peaks: np.ndarray, times_s: np.ndarray, cameras: np.ndarray, takes: np.ndarray, height: float
) -> np.ndarray:
    """[N]: which of each frame's `peaks` [N, M, 3] is the ball, or -1. `times_s` are of play."""
    count, slots, _ = peaks.shape
    rewards = np.log(np.maximum(peaks[..., 2], 1e-6) / NEUTRAL_SCORE)
    inverses, totals = np.linalg.inv(cameras), np.zeros((count, slots))
    previous = np.full((count, slots), -1)  # as a flat index into `totals`
    best_total, best_end = 0.0, -1
    for now in range(count):
        arriving, previous[now] = np.full(slots, best_total - START_COST), best_end
        recent = np.arange(np.searchsorted(times_s, times_s[now] - MAX_GAP_S), now)
        if len(recent := recent[takes[recent] == takes[now]]):
            gaps_s = np.maximum(times_s[now] - times_s[recent], 1e-3)[:, None]
            carried = transform(peaks[recent, :, :2], (cameras[now] @ inverses[recent])[:, None])
            steps = np.linalg.norm(peaks[now, :, None, None, :2] - carried, axis=-1)
            squared = (steps / (SPEED * height * gaps_s)) ** 2
            costs = 1.5 * np.log1p(squared / 2) + 0.02 * squared
            linked = totals[recent] - costs - GAP_COST_PER_S * (gaps_s - gaps_s[-1])
            linked = linked.reshape(slots, -1)
            better = linked.max(1) > arriving
            arriving[better] = linked.max(1)[better]
            previous[now, better] = recent[0] * slots + linked.argmax(1)[better]
        totals[now] = arriving + rewards[now]
        if totals[now].max() > best_total:
            best_total, best_end = totals[now].max(), now * slots + int(totals[now].argmax())
    chosen = np.full(count, -1)
    while best_end >= 0:
        now, slot = divmod(best_end, slots)
        chosen[now], best_end = slot, previous[now, slot]
    return chosen


def on_path(peaks: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """[N, 3]: the chosen peaks, and zeros where the ball is unseen."""
    return peaks[np.arange(len(peaks)), chosen] * (chosen >= 0)[:, None]
