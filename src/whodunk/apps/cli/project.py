"""Commands that start, check and run a project."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

app = typer.Typer()

FULL_OUTPUT = "--snakemake-output"


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The project.")] = Path("."),
    videos: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="List this folder's videos. By default, those in DIR."),
    ] = None,
    sport: Annotated[
        Literal["basketball", "generic"] | None,
        typer.Option(
            help="Chooses the detector. By default basketball, unless sheets there differ."
        ),
    ] = None,
) -> None:
    """Start a project folder, with its settings and sheets.

    Files that you have changed are never overwritten.

    Example: whodunk init season --videos ~/recordings
    """
    from whodunk.project.init import start_project

    if listed := start_project(folder, videos, sport):
        advice = (
            f"{folder / 'videos.csv'} lists {listed} videos. Files whose names differ only "
            "in a number were taken for one game, so look over `game` and `split`. Give each game "
            "its ESPN id or saved log in `plays`, or its events in events.csv. If no game has "
            "either, whodunk finds the shots. For another sport than basketball, config.yaml "
            "needs `sport: generic`. Then:"
        )
    else:
        advice = (
            "There are no videos yet, so the project runs the demo. For your own, list them in "
            "videos.csv and write `data: .` in config.yaml, or give `init` --videos FOLDER. Then:"
        )
    enter = [] if folder.samefile(".") else [f"cd {shlex.quote(str(folder))}"]
    typer.echo("\n  ".join([advice, *enter, "whodunk check", "whodunk run"]), err=True)


@app.command()
def check(ctx: typer.Context) -> None:
    """List every problem in the project's inputs.

    It reads the settings, the sheets, both ends of each video and the saved play-by-play, compares
    new videos with the other split, and uses no network. The exit status is 1 if there are
    problems.

    Example: whodunk check
    """
    from whodunk.project.check import check_project

    sheets, problems = check_project(ctx.obj)
    if problems:
        typer.echo("\n".join(problems))
        typer.echo(f"Problems found: {len(problems)}.", err=True)
        raise typer.Exit(1)
    if sheets is None:
        summary = "`data` is not set, so the demo will run."
    else:
        videos, events, boxes = sheets.videos, sheets.events, sheets.boxes
        summary = (
            f"Games: {videos.game.nunique()}, videos: {len(videos)}, "
            f"rows of events.csv: {len(events)}, of boxes.csv: {len(boxes)}."
        )
    typer.echo(f"No problems found. {summary}", err=True)


@app.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
def run(
    ctx: typer.Context,
    arguments: Annotated[
        list[str] | None,
        typer.Argument(metavar="ARGUMENTS", help="Passed on to Snakemake."),
    ] = None,
    full: Annotated[
        bool, typer.Option(FULL_OUTPUT, help="Show all that Snakemake and the jobs print.")
    ] = False,
) -> None:
    """Make all the results that the sheets allow.

    It uses every core unless told otherwise, and continues where the last run stopped. It shows a
    line a stage, and ends with the main result and the report's path.

    \b
    Examples:
      whodunk run
      whodunk run --dry-run
      whodunk run results/tables/table3.tex
      whodunk run --cores 4 --configfile other.yaml
      whodunk run --config grounding.prior=0
      whodunk run --profile profiles/slurm
    """
    from whodunk.project.launch import run_workflow

    typed = arguments or []  # Typer looks for its option only before the first target
    passed = [argument for argument in typed if argument != FULL_OUTPUT]
    run_workflow(passed, ctx.obj, brief=not full and passed == typed)
