"""The command that makes a reel with no project."""

from pathlib import Path
from typing import Annotated

import typer

from whodunk.apps.cli import exchange
from whodunk.apps.cli.locate import Roster
from whodunk.apps.cli.settings import config_of
from whodunk.apps.cli.text import print_each

app = typer.Typer()


@app.command()
def reel(
    ctx: typer.Context,
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...", help="Basketball footage.")],
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="REEL.mp4", help="By default NAME-reel.mp4, here."),
    ] = None,
    action: exchange.Filter = None,
    made: exchange.Made = False,
    missed: exchange.Missed = False,
    min_confidence: exchange.MinConfidence = 0,
    before: exchange.Before = 3,
    after: exchange.After = 2,
    overwrite: exchange.Overwrite = False,
    roster: Roster = None,
) -> None:
    """Make a reel of a video's shots, and a list of them beside it.

    It needs no project and no log. The list is that of `whodunk shots`, as a .csv file, with the
    second of the reel at which each shot begins.

    Example: whodunk reel game.mp4 --made --out makes.mp4
    """
    from whodunk.apps.exchange.found import require_writable, shot_list_of, write_found
    from whodunk.basketball.classes import SHOTS
    from whodunk.locate.shots import find_shots

    config, out = config_of(ctx), out or Path(f"{videos[0].stem}-reel.mp4")
    selection = exchange.selection_of({"action": action}, made, missed, min_confidence)
    selection.require_among("action", SHOTS)
    require_writable(out, videos, overwrite)
    found, detect = (
        print_each(find_shots(videos, config, roster)),
        config.for_sport("basketball").detect,
    )
    count = write_found(out, found, selection, detect, before, after)
    plays = f"{count} play{'s' * (count > 1)}"
    typer.echo(f"Wrote {out}, with {plays}, and {shot_list_of(out)}.", err=True)
