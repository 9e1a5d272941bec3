"""The command that imports UCF-Sports."""

import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command("import-ucf")
def import_ucf(
    source: Annotated[Path, typer.Argument(help="ucf_sports_actions.zip, or its folder.")],
    folder: Annotated[Path, typer.Argument(help="Where to write the videos and sheets.")],
) -> None:
    """Turn UCF-Sports into a data folder with the official split, and print its videos.

    Example: whodunk import-ucf ucf_sports_actions.zip data/ucf-sports
    """
    from whodunk.io.csvfile import write_csv
    from whodunk.tubes import ucf

    write_csv(ucf.import_ucf(source, folder), sys.stdout)
