"""The command that scores any method's boxes."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from whodunk.apps.cli.settings import config_of

app = typer.Typer()


@app.command()
def score(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(help="Boxes in the form of boxes.csv.")],
) -> None:
    """Score a method's boxes against the project's, as the tables do.

    A sampled frame is right at an IoU above 0.5, and wrong if it has no box. The file may also be
    results/predictions.csv, or what `locate` prints.

    Example: whodunk score my-boxes.csv
    """
    from whodunk.io.csvfile import write_csv
    from whodunk.project.scoring import score_file

    logging.getLogger("whodunk").setLevel(logging.WARNING)  # or each game would count its events
    write_csv(score_file(file, config_of(ctx, demo=True)).round(4), sys.stdout)
