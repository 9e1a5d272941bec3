"""The command that proposes tubes."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from whodunk.apps.cli.settings import config_of

app = typer.Typer()


@app.command()
def propose(
    ctx: typer.Context,
    video: Annotated[Path, typer.Argument(help="A video of one action.")],
    method: Annotated[
        Literal["hvc", "atm", "adt", "person"],
        typer.Option(help="Regions, regions and motion, trajectories, or detected people."),
    ] = "person",
    max_tubes: Annotated[
        int | None, typer.Option(min=1, help="Print only this many, the best.")
    ] = None,
) -> None:
    """Propose tubes in a video, best first: a row for each box of each tube.

    Example: whodunk propose dive.mp4 --method atm > tubes.csv
    """
    from whodunk.io.csvfile import write_csv
    from whodunk.tubes.propose import propose

    tubes = propose(video, method, config_of(ctx).tubes)
    write_csv(tubes[:max_tubes].to_table().round(1), sys.stdout)
