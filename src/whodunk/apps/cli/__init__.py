"""The `whodunk` command: a thin layer over the functions that the rules call."""

import atexit
import gc
import io
import logging
import sys
from collections import Counter
from typing import Annotated, Any

import typer
from typer.core import TyperGroup, TyperOption

from whodunk.apps.cli import (
    align,
    annotate,
    detect,
    exchange,
    locate,
    plays,
    project,
    propose,
    reel,
    score,
    settings,
    track,
    ucf,
)
from whodunk.errors import UserError


class Commands(TyperGroup):
    """Takes the settings' options for all commands, and refuses a repeated option that takes one
    value, of which Typer would keep the last without a word."""

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        assert command
        command.epilog = settings.HELP
        ctx.obj, rest = settings.take_layers(name, rest)
        if name == "run" and "--" in rest:  # Typer takes the first, and Snakemake needs its own
            rest = ["--", *rest]
        trial = command.make_context(name, list(rest), ctx, resilient_parsing=True)
        *_, given = command.make_parser(trial).parse_args(list(rest))
        options = Counter(option for option in given if isinstance(option, TyperOption))
        for option, count in options.items():
            if count > 1 and not option.multiple and not option.is_flag:
                raise UserError(f"{option.opts[0]} takes one value, but is repeated. Give it once.")
        return name, command, rest


app = typer.Typer(
    cls=Commands,
    help="Find who did it in sports video. Data goes to stdout as CSV, progress to stderr.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # importing rich would double the time of --help
)
TOPICS = project, plays, align, detect, track, locate, score, reel, annotate, exchange, propose, ucf
for topic in TOPICS:
    app.add_typer(topic.app)


def print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"whodunk {version('whodunk')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=print_version, help="Print the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    gc.set_threshold(50_000)  # searching for garbage takes a sixth of torch's import
    atexit.register(gc.freeze)  # collecting torch's objects would hold up the exit for a second
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("whodunk").setLevel(logging.INFO)
    try:
        app(prog_name="whodunk")
    except (UserError, OSError) as error:
        sys.exit(f"whodunk: {error}")
