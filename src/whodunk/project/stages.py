"""A line for each stage of a run, and on a terminal a line below them for the work in hand."""

import shutil
import sys
import threading
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from whodunk.core.runs import run_has_ended
from whodunk.project.terminal import erase_line, say

REDRAW_S = 1
NAME_WIDTH = 18


@dataclass
class _Job:
    rule: str
    logs: Sequence[str]
    started_s: float


class Stages:
    """A stage is a rule, and `totals` counts its jobs. Its time is the sum of its jobs' times."""

    def __init__(self, totals: Mapping[str, int]) -> None:
        self.totals, self.running = totals, dict[int, _Job]()
        self.done, self.spent_s = Counter[str](), dict.fromkeys(totals, 0.0)
        self.lock, self.closed = threading.RLock(), threading.Event()
        if sys.stderr.isatty():
            threading.Thread(target=self._keep_drawing, daemon=True).start()

    def start(self, number: int, rule: str, logs: Sequence[str]) -> None:
        with self.lock:
            if rule in self.totals:
                self.running[number] = _Job(rule, logs, time.monotonic())

    def end(self, number: int, succeeded: bool) -> None:
        with self.lock:
            if not (job := self.running.pop(number, None)) or not succeeded:
                return
            self.done[job.rule] += 1
            self.spent_s[job.rule] += time.monotonic() - job.started_s
            if self.done[job.rule] == self.totals[job.rule]:
                say(self._line(job.rule, self._finished(), self.spent_s[job.rule]))

    def close(self) -> None:
        with self.lock:
            self.closed.set()
            erase_line()

    def current(self) -> str:
        """The job that has run longest, with the last line of its log."""
        job = next(iter(self.running.values()), None)
        if job is None:
            return ""
        spent_s = self.spent_s[job.rule] + time.monotonic() - job.started_s
        line = self._line(job.rule, self._finished() + 1, spent_s)
        with suppress(OSError, IndexError):
            last = Path(job.logs[0]).read_text("utf-8", "replace").splitlines()[-1]
            return f"{line}  {last.partition('] ')[2]}"
        return line

    def _finished(self) -> int:
        return sum(self.done[rule] >= total for rule, total in self.totals.items())

    def _line(self, rule: str, place: int, spent_s: float) -> str:
        stages, done, total = str(len(self.totals)), self.done[rule], self.totals[rule]
        jobs = f"{f'{done} of ' * (done < total)}{total} job{'s' * (total > 1)}"
        minutes, seconds = divmod(round(spent_s), 60)
        name = rule.replace("_", " ").capitalize()
        count = f"[{place:>{len(stages)}}/{stages}]"
        return f"{count} {name:{NAME_WIDTH}} {jobs:>13} {minutes:3}:{seconds:02}"

    def _keep_drawing(self) -> None:
        while not self.closed.wait(REDRAW_S) and not run_has_ended():
            with self.lock:
                if not self.closed.is_set():
                    say(self.current()[: shutil.get_terminal_size().columns - 1], end="")
