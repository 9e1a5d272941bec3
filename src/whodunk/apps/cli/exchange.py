"""Commands that exchange boxes and predictions with other tools."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from whodunk.apps.cli.settings import config_of

app = typer.Typer()

Format = Literal["cvat", "coco", "csv", "ava", "sportscode", "reel"]
Filter = Annotated[list[str] | None, typer.Option(help="Keep only these clips. May be repeated.")]


@app.command()
def export(
    ctx: typer.Context,
    kind: Annotated[Format, typer.Argument(metavar="FORMAT", help="One of those above.")],
    target: Annotated[Path, typer.Argument(metavar="FILE_OR_FOLDER", help="What to write.")],
    predicted: Annotated[
        bool, typer.Option("--predicted", help="cvat, coco: the model's boxes, not boxes.csv.")
    ] = False,
    player: Filter = None,
    action: Filter = None,
    team: Filter = None,
    game: Filter = None,
    split: Filter = None,
    made: Annotated[bool, typer.Option("--made", help="Keep only shots that went in.")] = False,
    before: Annotated[
        float, typer.Option(min=0, max=60, help="sportscode, reel: seconds before the release.")
    ] = 3,
    after: Annotated[float, typer.Option(min=0.1, max=60, help="And seconds after it.")] = 2,
    pictures: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="coco: also save the frames there.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the files of an earlier export.")
    ] = False,
) -> None:
    """Write boxes or predictions for another tool, or a highlight reel.

    \b
    cvat        boxes.csv as CVAT for video, a file a video in a folder
    coco        boxes.csv as one COCO file
    csv         the predictions; - prints them
    ava         the predictions as AVA's CSV, with a label map beside it
    sportscode  a timeline, a file a video in a folder
    reel        a video of the plays, with the actor marked

    Example: whodunk export reel threes.mp4 --player curry --action three-point
    """
    from whodunk.apps.exchange.exporting import Export

    config = config_of(ctx)
    given = {"player": player, "action": action, "team": team, "game": game, "split": split}
    filters = {column: texts for column, texts in given.items() if texts}
    asked = Export(config.sheets_folder, config.results, target, filters, made, overwrite)
    {
        "cvat": lambda: asked.cvat(predicted),
        "coco": lambda: asked.coco(predicted, pictures),
        "csv": asked.csv,
        "ava": asked.ava,
        "sportscode": lambda: asked.sportscode(before, after),
        "reel": lambda: asked.reel(before, after),
    }[kind]()
    if str(target) != "-":
        typer.echo(f"Wrote {target}.", err=True)


@app.command("import")
def import_(
    ctx: typer.Context,
    file: Annotated[Path, typer.Argument(help="CVAT's .xml or COCO's .json.")],
    video: Annotated[str | None, typer.Option(help="Its video, if the file does not say.")] = None,
    label: Annotated[
        list[str] | None, typer.Option(help="Take only this label's boxes. May be repeated.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Remove the other boxes of the file's videos.")
    ] = False,
) -> None:
    """Add the boxes of a CVAT or COCO file to boxes.csv.

    Example: whodunk import annotations.xml --video game1.mp4 --label shooter
    """
    from whodunk.apps.exchange.importing import import_boxes, read_boxes
    from whodunk.io.sheets import read_sheets
    from whodunk.io.sheets.edit import Snapshot
    from whodunk.project.sports import BUILT_IN_ACTIONS

    config = config_of(ctx)
    before = Snapshot.read(config.sheets_folder / "boxes.csv")
    sheets = read_sheets(config.sheets_folder, BUILT_IN_ACTIONS)
    found = read_boxes(file, sheets, video, label or [])
    edit = import_boxes(found, sheets, before, file, replace)
    added, removed = (len(rows) + len(edit.changed) for rows in (edit.added, edit.removed))
    counts = f"added: {added}, already there: {len(found) - added}, removed: {removed}"
    typer.echo(f"Boxes {counts}.", err=True)
