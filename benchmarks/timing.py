"""Timing a stage beside its baseline, and the interval of an accuracy."""

import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whodunk.project.launch import snakemake_arguments

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
WHODUNK = str(Path(sys.executable).with_name("whodunk"))
LAUNCHERS = {
    "snakemake": [sys.executable, "-m", "snakemake", *snakemake_arguments([])],
    "whodunk": [WHODUNK, "run", "--snakemake-output"],
}


@dataclass(frozen=True)
class Timing:
    wall_s: float
    cpu_s: float  # of all threads and child processes
    result: Any = None

    def times(self, factor: float) -> "Timing":
        """For a baseline that is too slow to run on more than a sample."""
        return Timing(self.wall_s * factor, self.cpu_s * factor, self.result)


def timed(work: Callable[[], Any]) -> Timing:
    wall_s, cpu_s = time.perf_counter(), _cpu_s()
    result = work()
    return Timing(time.perf_counter() - wall_s, _cpu_s() - cpu_s, result)


def compare(stage: str, baseline: Timing, ours: Timing, agreement: str = "") -> None:
    """Print a line. `agreement` shows that both did the same job."""
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{stage}: baseline {baseline.wall_s:.2f} s, whodunk {ours.wall_s:.2f} s, "
        f"{baseline.wall_s / ours.wall_s:.1f}x ({baseline.cpu_s / ours.cpu_s:.1f}x in CPU time), "
        f"peak of both {peak_mb:.0f} MB. {agreement}",
        flush=True,
    )


def show_share(name: str, hits: Any, videos: Any) -> None:
    """With a 95% bootstrap interval over videos, since the frames of one are not independent."""
    sums = pd.Series(np.asarray(hits, float)).groupby(np.asarray(videos)).agg(["sum", "size"])
    drawn = np.random.default_rng(0).choice(sums.to_numpy(), (10_000, len(sums))).sum(1)
    low, high = np.quantile(drawn[:, 0] / drawn[:, 1], [0.025, 0.975])
    print(f"{name}: {np.mean(hits):.2f} ({low:.2f}-{high:.2f}), of {len(hits)}", flush=True)


def _cpu_s() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
