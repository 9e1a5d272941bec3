"""Commands that exchange boxes and predictions with other tools."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from whodunk.apps.cli.settings import config_of
from whodunk.errors import UserError

if TYPE_CHECKING:
    from whodunk.apps.exchange.selection import Selection

app = typer.Typer()

Format = Literal["cvat", "coco", "csv", "ava", "sportscode", "reel"]
Filter = Annotated[list[str] | None, typer.Option(help="Keep only these clips. May be repeated.")]
Made = Annotated[bool, typer.Option("--made", help="Keep only shots that went in.")]
Missed = Annotated[bool, typer.Option("--missed", help="Keep only shots that did not.")]
MinConfidence = Annotated[
    float, typer.Option(min=0, max=1, help="Leave out shots of a lower confidence, such as 0.5.")
]
Before = Annotated[float, typer.Option(min=0, max=60, help="Seconds of a play before the release.")]
After = Annotated[float, typer.Option(min=0.1, max=60, help="And seconds after it.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace files that exist already.")]


def selection_of(
    names: Mapping[str, list[str] | None], made: bool, missed: bool, min_confidence: float
) -> "Selection":
    """As other filters add up, --made with --missed keeps every shot."""
    from whodunk.apps.exchange.selection import Selection

    given = {column: texts for column, texts in names.items() if texts}
    return Selection(given, made if made != missed else None, min_confidence)


@app.command()
def export(
    ctx: typer.Context,
    kind: Annotated[Format, typer.Argument(metavar="FORMAT", help="One of those above.")],
    target: Annotated[Path, typer.Argument(metavar="FILE_OR_FOLDER", help="What to write.")],
    predicted: Annotated[
        bool, typer.Option("--predicted", help="Take the model's boxes, and none of boxes.csv.")
    ] = False,
    player: Filter = None,
    number: Filter = None,
    action: Filter = None,
    team: Filter = None,
    game: Filter = None,
    split: Filter = None,
    made: Made = False,
    missed: Missed = False,
    min_confidence: MinConfidence = 0,
    before: Before = 3,
    after: After = 2,
    pictures: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="coco: also save the frames there.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Write boxes or predictions for another tool, or a highlight reel.

    \b
    cvat        boxes.csv as CVAT for video, a file a video in a folder
    coco        boxes.csv as one COCO file
    csv         the predictions; - prints them
    ava         the predictions as AVA's CSV, with a label map beside it
    sportscode  a timeline, a file a video in a folder
    reel        a video of the plays, captioned, with the actor followed

    What you have corrected in events.csv and boxes.csv counts at once, without a new run.

    Example: whodunk export reel threes.mp4 --player curry --action three-point
    """
    from whodunk.apps.exchange.exporting import Export

    names = {"player": player, "action": action, "team": team, "game": game, "split": split}
    selection = selection_of(names | {"number": number}, made, missed, min_confidence)
    asked = Export(config_of(ctx), target, selection, predicted, overwrite)
    {
        "cvat": asked.cvat,
        "coco": lambda: asked.coco(pictures),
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
    file: Annotated[Path, typer.Argument(help="CVAT's or Sportscode's .xml, or COCO's .json.")],
    video: Annotated[str | None, typer.Option(help="Its video, if the file does not say.")] = None,
    label: Annotated[
        list[str] | None, typer.Option(help="Take only this label or code. May be repeated.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Remove its videos' other boxes or rough events.")
    ] = False,
) -> None:
    """Add the boxes of a CVAT or COCO file to boxes.csv, or a Sportscode timeline to events.csv.

    \b
    Examples:
      whodunk import annotations.xml --video game1.mp4 --label shooter
      whodunk import timeline.xml --video game1.mp4
    """
    from whodunk.apps.exchange.importing import import_boxes, read_boxes
    from whodunk.apps.exchange.timeline import import_timeline, read_timeline
    from whodunk.io.sheets import read_sheets
    from whodunk.io.sheets.edit import Snapshot
    from whodunk.project.sport_choice import settle_sport
    from whodunk.project.sports import BUILT_IN_ACTIONS

    config, timeline = config_of(ctx), read_timeline(file)
    folder = config.sheets_folder
    before = Snapshot.read(folder / ("boxes.csv" if timeline is None else "events.csv"))
    sheets = read_sheets(folder, BUILT_IN_ACTIONS)
    if timeline is not None:
        if settle_sport(config, sheets)[0].sport != "basketball":
            raise UserError(
                f"{file} gives rough times, which only basketball's shot finder can place. "
                "Write the exact times in events.csv, or set `sport: basketball`."
            )
        edit, total = import_timeline(timeline, file, sheets, before, video, label or [], replace)
        added, removed = len(edit.added), len(edit.removed)
        counts = f"added: {added}, already there: {total - added}, removed: {removed}"
        typer.echo(f"Events {counts}. `whodunk run` finds their releases.", err=True)
        return
    found = read_boxes(file, sheets, video, label or [])
    edit = import_boxes(found, sheets, before, file, replace)
    added, removed = (len(rows) + len(edit.changed) for rows in (edit.added, edit.removed))
    counts = f"added: {added}, already there: {len(found) - added}, removed: {removed}"
    typer.echo(f"Boxes {counts}.", err=True)
