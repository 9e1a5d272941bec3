"""The commands that find shots and actors in new footage."""

from pathlib import Path
from typing import Annotated

import typer

from whodunk.apps.cli.settings import config_of
from whodunk.apps.cli.text import print_each, seconds_of

app = typer.Typer()

Roster = Annotated[
    Path | None, typer.Option(help="A CSV of team, kit, number and player, to name the shooters.")
]


@app.command()
def locate(
    ctx: typer.Context,
    video: Annotated[Path, typer.Argument(help="New footage.")],
    at: Annotated[
        list[str] | None,
        typer.Option(metavar="SECONDS", help="The time of an event, also as h:mm:ss. Repeatable."),
    ] = None,
    near: Annotated[
        list[str] | None,
        typer.Option(metavar="SECONDS", help="A time within 3 s of a shot. Repeatable."),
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

    With no --at, --near or --plays, it looks for the shots itself.

    Example: whodunk locate game.mp4 --at 1:02:03.5 --draw shot.mp4
    """
    import pandas as pd

    from whodunk import locate as finder

    if draw:
        finder.require_new(draw)  # before the long work
    times_s = [seconds_of("--at", text) for text in at] if at else None
    rough_s = [seconds_of("--near", text) for text in near] if near else None
    found = list(
        print_each(
            finder.locate_each(video, times_s, action, model, plays, rough_s, config_of(ctx))
        )
    )
    if draw:
        finder.draw(video, pd.concat(found, ignore_index=True), draw)


@app.command()
def shots(
    ctx: typer.Context,
    videos: Annotated[list[Path], typer.Argument(metavar="VIDEO...", help="Basketball footage.")],
    roster: Roster = None,
) -> None:
    """List every shot, with its class, its outcome, and the shooter's team, number and box.

    It needs no log. What it cannot tell is left empty.

    Example: whodunk shots game.mp4 > shots.csv
    """
    config = config_of(ctx)

    from whodunk.locate.shots import find_shots

    for _ in print_each(find_shots(videos, config, roster)):
        pass
