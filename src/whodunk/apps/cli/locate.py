"""The command that finds the actor in new footage."""

from pathlib import Path
from typing import Annotated

import typer

from whodunk.apps.cli.settings import config_of
from whodunk.apps.cli.text import print_each, seconds_of

app = typer.Typer()


@app.command()
def locate(
    ctx: typer.Context,
    video: Annotated[Path, typer.Argument(help="New footage.")],
    at: Annotated[
        list[str] | None,
        typer.Option(metavar="SECONDS", help="The time of an event, also as h:mm:ss. Repeatable."),
    ] = None,
    action: Annotated[str | None, typer.Option(help="The action, where it is known.")] = None,
    model: Annotated[
        Path | None, typer.Option(help="A file of results/models/, in place of the shipped model.")
    ] = None,
    plays: Annotated[
        str | None, typer.Option(help="Find and name every shooter of this ESPN game id or file.")
    ] = None,
    draw: Annotated[
        Path | None, typer.Option(metavar="NEW.mp4", help="Also write the video with the box.")
    ] = None,
) -> None:
    """Print the actor's box in each sampled frame.

    With neither --at nor --plays, each second of the video is taken for an event.

    Example: whodunk locate game.mp4 --at 1:02:03.5 --draw shot.mp4
    """
    import pandas as pd

    from whodunk import locate as finder

    if draw:
        finder.require_new(draw)  # before the long work
    times_s = [seconds_of("--at", text) for text in at] if at else None
    found = list(
        print_each(finder.locate_each(video, times_s, action, model, plays, config_of(ctx)))
    )
    if draw:
        finder.draw(video, pd.concat(found, ignore_index=True), draw)
