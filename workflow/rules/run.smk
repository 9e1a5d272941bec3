# How a run starts and ends, and what every rule gets without asking. Include it after all rules.

import signal
from functools import partial

from whodunk.project.guards import lock_results
from whodunk.project.jobs import cause_of_failure
from whodunk.project.shards import write_shards
from whodunk.core.runs import RUN_VARIABLE, begin_run, end_run

MTIME_SLACK_S = 2  # archives and some file systems round modification times


def start_run():
    try:
        atexit.register(lock_results(R).release)
        begin_run(R, (CONFIG, SHEETS, SHARDS, STAMPS))
        write_shards(R, SHARDS)
    except (UserError, OSError) as error:
        raise WorkflowError(str(error)) from None
    workflow.register_envvars(RUN_VARIABLE)
    # Ctrl-C would make each job print a traceback. They ignore it, and stop when the run ends.
    shell.prefix("set -euo pipefail; trap '' INT;")
    signal.signal(signal.SIGINT, interrupt_run)


def interrupt_run(*_):
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    logging.disable(logging.ERROR)  # Snakemake would report each stopped job as a failure
    end_run()
    os.write(2, b"\nInterrupted. The same command continues the run.\n")
    raise KeyboardInterrupt


def explain_failures():
    """Other jobs go on after a failure, so its cause has long left the screen."""
    causes = sorted(cause_of_failure(log) for job in workflow.scheduler.failed for log in job.log)
    advice = "Results that depend on failed jobs are missing or out of date. Run again once fixed."
    logger.error("\n".join(["", *causes, advice, ""]))


def force_unrecorded(rule, wildcards):
    """Rerun a job unless Snakemake's record of it describes the outputs that are there.

    Snakemake sees changes only against its records in .snakemake. It keeps an output that has
    none, and records a failed job as done. This input function adds no input: it is the one place
    where a workflow sees each job before Snakemake decides whether to run it.
    """
    logs = [log.apply_wildcards(wildcards) for log in rule.log]
    for output in (pattern.apply_wildcards(wildcards) for pattern in rule.output):
        if not is_recorded(output, logs):
            workflow.dag.forcefiles.add(output)
    return []


def is_recorded(output, logs):
    """An older output has been put back from a copy. A newer log is that of another run's job."""
    record = workflow.persistence.metadata(output)
    file = os.path.join(output, ".snakemake_timestamp") if output.is_directory else output
    if not (record and os.path.exists(file)):
        return False
    earliest, latest = record.endtime - MTIME_SLACK_S, record.endtime + MTIME_SLACK_S
    log_times = map(os.path.getmtime, filter(os.path.exists, logs))
    return os.path.getmtime(file) >= earliest and max(log_times, default=0) <= latest


for each in workflow.rules:
    each.set_input(partial(force_unrecorded, each))
    each.set_params(loaded_weights=loaded_weights)
