"""The `whodunk` command: a thin layer over the functions that the rules call."""

import atexit
import gc
import io
import logging
import sys

import typer

from whodunk.cli import align, annotate, detect, exchange, locate, plays, project, propose, ucf
from whodunk.errors import UserError

app = typer.Typer(
    help="Find who did it in sports video. Data goes to stdout as CSV, progress to stderr.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # importing rich would double the time of --help
)
for topic in (project, plays, align, detect, locate, annotate, exchange, propose, ucf):
    app.add_typer(topic.app)


def main() -> None:
    atexit.register(gc.freeze)  # collecting torch's objects would hold up the exit for a second
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("whodunk").setLevel(logging.INFO)
    try:
        app(prog_name="whodunk")
    except (UserError, OSError) as error:
        sys.exit(f"whodunk: {error}")
