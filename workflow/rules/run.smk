# How a run starts and ends, and what every rule gets without asking. Include it after all rules.

import signal
from functools import partial

from whodunk.project.console import Console
from whodunk.project.guards import lock_results
from whodunk.project.jobs import cause_of_failure
from whodunk.project.shards import write_shards
from whodunk.project.terminal import CONSOLE_VARIABLE
from whodunk.core.runs import RUN_VARIABLE, begin_run, end_run

MTIME_SLACK_S = 2  # archives and some file systems round modification times


def open_console():
    """Only `whodunk run` has one. Options that choose what Snakemake prints keep their effect."""
    style, asked = os.environ.pop(CONSOLE_VARIABLE, ""), workflow.output_settings
    if not (style and workflow.is_main_process) or asked.dryrun or asked.quiet:
        return None
    wants_more = asked.verbose or asked.printshellcmds or asked.debug_dag or asked.show_failed_logs
    console = Console(logger, brief=style == "brief" and not wants_more)
    if console.brief:
        os.environ[CONSOLE_VARIABLE] = style  # for the jobs
    atexit.register(console.finish, run_ending)
    return console


def run_ending():
    from whodunk.apps.report.headline import headline

    page = R / "report.html"
    if not (page.exists() and any(str(page) in job.output for job in workflow.dag.jobs)):
        return f"The results are in {R.absolute()}."
    return f"\n{headline(R)}\nThe report is {page.absolute()}"


def note_success():
    if CONSOLE:
        CONSOLE.succeeded = not workflow.remote_execution_settings.immediate_submit


def start_run():
    try:
        atexit.register(lock_results(R).release)
        begin_run(R, (CONFIG, SHEETS, ROSTER, SHARDS, STAMPS))
        write_shards(R, SHARDS)
        warn_of_old_names()
    except (UserError, OSError) as error:
        raise WorkflowError(str(error)) from None
    workflow.register_envvars(RUN_VARIABLE)
    # Ctrl-C would make each job print a traceback. They ignore it, and stop when the run ends.
    shell.prefix("set -euo pipefail; trap '' INT;")
    signal.signal(signal.SIGINT, interrupt_run)


def warn_of_old_names():
    """A game that is renamed, packed into a shard or removed leaves its files behind."""
    if old := sorted({path.stem for path in (R / "frames").glob("[!.]*.h5")} - set(SHARDS)):
        logger.warning(
            f"{R} has files under {len(old)} names that are no longer in use, such as {old[0]}. "
            "They are not updated, and can be deleted."
        )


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


CONSOLE = open_console()

for each in workflow.rules:
    each.set_input(partial(force_unrecorded, each))
    each.set_params(loaded_weights=loaded_weights)
