"""The command that finds the actor in new footage."""

import io
from pathlib import Path
from typing import Annotated

import typer

from whodunk.errors import UserError

app = typer.Typer()


@app.command()
def locate(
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
    from whodunk.io.csvfile import write_csv

    if draw:
        finder.require_new(draw)  # before the long work
    times_s = [_seconds(text) for text in at] if at else None
    found: list[pd.DataFrame] = []
    for rows in finder.locate_each(video, times_s, action, model, plays):
        write_csv(rows, text := io.StringIO())
        header, body = text.getvalue().split("\n", 1)
        print(body if found else f"{header}\n{body}", end="", flush=True)
        found.append(rows)
    if draw:
        finder.draw(video, pd.concat(found, ignore_index=True), draw)


def _seconds(text: str) -> float:
    from whodunk.io.sheets.cells import seconds

    try:
        return seconds(text.strip())
    except ValueError as error:
        raise UserError(f"--at {text!r} {error}.") from None
