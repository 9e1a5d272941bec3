"""The command that lists candidates."""

import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def detect(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Still pictures.")],
    model: Annotated[str | None, typer.Option(help="As the setting detect.model.")] = None,
    candidates: Annotated[int | None, typer.Option(help="The most boxes in a picture.")] = None,
    height: Annotated[int | None, typer.Option(help="Lines at which to detect.")] = None,
) -> None:
    """List the candidates that training would get, best first.

    Example: whodunk detect frame1.jpg frame2.jpg > boxes.csv
    """
    from whodunk.errors import raise_together
    from whodunk.project.config import load_config

    given = {"model": model, "candidates": candidates, "height": height}
    settings = load_config({"detect": {k: v for k, v in given.items() if v is not None}}).detect
    raise_together(
        [f"{path} is not a file. Check its name." for path in images if not path.is_file()]
    )

    import pandas as pd

    from whodunk.core.boxes import CORNERS
    from whodunk.core.parallel import side_by_side
    from whodunk.io.csvfile import write_csv
    from whodunk.io.images import read_picture
    from whodunk.vision.detection.candidates import find_candidates
    from whodunk.vision.detection.load import load_detector

    detector = load_detector(settings)
    rows = []
    clips = ([read_picture(path)] for path in images)
    each = side_by_side(lambda clip: find_candidates(detector, clip, settings), clips, len(images))
    for path, found in zip(images, each, strict=True):
        for box, score in zip(found.boxes[found.mask], found.scores[found.mask], strict=True):
            rows.append([str(path), *box.astype(float).round(1), round(float(score), 4)])
    write_csv(pd.DataFrame(rows, columns=["image", *CORNERS, "score"]), sys.stdout)
