"""What `whodunk run` shows of Snakemake's log. The file in `.snakemake/log` keeps all of it."""

import logging
from collections.abc import Callable
from typing import Any

from whodunk.project.jobs import stated_cause
from whodunk.project.stages import Stages
from whodunk.project.terminal import erase_line, say

NOTHING_TO_DO = "Nothing to be done"
# What Snakemake says before every run. Anything else there, such as a report's progress, is shown.
ROUTINE = (
    *("Assuming unrestricted", "Building DAG", "Using shell", "Conda environments: ignored"),
    *("Group jobs: inactive", "Workflow has started", NOTHING_TO_DO),
)
ABOUT_STOPPING = ("Will exit after", "Terminating processes")
# A job that exits with 1 has said why itself, and the run repeats that at its end.
ABOUT_A_FAILURE = (
    "returned non-zero exit status 1.",
    "Exiting because a job execution failed",
    "At least one job did not complete",
)


class Console(logging.Handler):
    """Follows the records of Snakemake's logger. Unless `brief`, it only adds the run's ending."""

    def __init__(self, logger: logging.Logger, brief: bool) -> None:
        super().__init__()
        self.brief, self.succeeded = brief, False
        self.stages: Stages | None = None
        for handler in logger.handlers:
            if brief and handler.name == "DefaultStreamHandler":
                handler.addFilter(self._is_shown)
        logger.addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        about, event = vars(record), _event(record)
        if str(record.msg).startswith(NOTHING_TO_DO):
            self.succeeded = True
            if self.brief:
                say(f"{NOTHING_TO_DO}: the results are up to date.")
        elif event == "run_info" and self.brief:
            counts = {rule: n for rule, n in about["stats"].items() if rule not in ("all", "total")}
            self.stages = Stages(counts)
        elif self.stages and event == "job_info":
            self.stages.start(about["jobid"], about["rule_name"], about["log"])
        elif self.stages and event == "job_finished":
            self.stages.end(about["job_id"], succeeded=True)
        elif self.stages and event == "job_error":
            self.stages.end(about["jobid"], succeeded=False)

    def finish(self, ending: Callable[[], str]) -> None:
        if self.stages:
            self.stages.close()
        if self.succeeded:
            say(ending())

    def _is_shown(self, record: logging.LogRecord) -> bool:
        text, event = str(record.msg), _event(record)
        if event == "job_error":
            shown = not any(map(stated_cause, vars(record)["log"]))
        elif record.levelno >= logging.WARNING:
            shown = not any(words in text for words in ABOUT_A_FAILURE)
        elif text.startswith("Complete log"):
            shown = not self.succeeded
        elif self.stages:
            shown = text.startswith(ABOUT_STOPPING)
        else:
            shown = event not in ("run_info", "resources_info") and not text.startswith(ROUTINE)
        if shown:
            erase_line()
        return shown


def _event(record: Any) -> str:
    return str(getattr(record, "event", ""))
