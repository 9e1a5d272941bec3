"""The command that lists candidates."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from whodunk.apps.cli.settings import config_of

app = typer.Typer()


@app.command()
def detect(
    ctx: typer.Context,
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Still pictures.")],
    model: Annotated[str | None, typer.Option(help="As the setting detect.model.")] = None,
    candidates: Annotated[int | None, typer.Option(help="The most boxes in a picture.")] = None,
    height: Annotated[int | None, typer.Option(help="Lines at which to detect.")] = None,
) -> None:
    """List the people that the project's detector finds, best first.

    Example: whodunk detect frame1.jpg frame2.jpg > boxes.csv
    """
    from whodunk.errors import raise_together
    from whodunk.project.sport_choice import with_sport

    options = {"detect.model": model, "detect.candidates": candidates, "detect.height": height}
    settings = with_sport(config_of(ctx, options)).detect
    raise_together(
        [f"{path} is not a file. Check its name." for path in images if not path.is_file()]
    )

    import pandas as pd

    from whodunk.core.boxes import CORNERS
    from whodunk.core.parallel import side_by_side
    from whodunk.io.csvfile import write_csv
    from whodunk.io.images import read_picture
    from whodunk.vision.detection.load import load_detector

    detector = load_detector(settings)
    rows = []
    pictures = ([read_picture(path)] for path in images)
    each = side_by_side(
        lambda one: detector(one)[0].best(settings.candidates), pictures, len(images)
    )
    for path, found in zip(images, each, strict=True):
        for box, score in zip(found.boxes, found.scores, strict=True):
            rows.append([str(path), *box.astype(float).round(1), round(float(score), 4)])
    write_csv(pd.DataFrame(rows, columns=["image", *CORNERS, "score"]), sys.stdout)
