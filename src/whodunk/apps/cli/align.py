"""Commands on the game clock and on alignment."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whodunk.apps.cli.settings import config_of
from whodunk.errors import UserError

if TYPE_CHECKING:
    from whodunk.basketball.settings import AlignSettings

app = typer.Typer()

Scoreboard = Annotated[
    str | None,
    typer.Option(metavar="X1,Y1,X2,Y2", help="Look for the scoreboard only in these pixels."),
]


@app.command()
def clock(
    ctx: typer.Context,
    video: Annotated[Path, typer.Argument(help="A broadcast with a scoreboard.")],
    scoreboard: Scoreboard = None,
) -> None:
    """Print the period, clock and scores at each second that the scoreboard shows.

    Example: whodunk clock game.mp4
    """
    from whodunk.basketball.scoreboard.scan import read_clock
    from whodunk.basketball.scoreboard.timemap import fit_map
    from whodunk.io.csvfile import write_csv

    write_csv(
        fit_map(read_clock(video, _settings(config_of(ctx).align, scoreboard))).each_second(),
        sys.stdout,
    )


@app.command()
def align(
    ctx: typer.Context,
    videos: Annotated[
        list[Path], typer.Argument(metavar="VIDEO...", help="The files of one game.")
    ],
    plays: Annotated[str, typer.Argument(help="A saved ESPN reply, a game id or its URL.")],
    scoreboard: Scoreboard = None,
) -> None:
    """Place each shot of the play-by-play on its release, or say why it is not placed.

    Example: whodunk align first-half.mp4 second-half.mp4 400828509
    """
    from whodunk.basketball.alignment.place import align_videos
    from whodunk.basketball.plays.load import load_shots
    from whodunk.io.csvfile import write_csv

    config = config_of(ctx)
    settings, shots = _settings(config.align, scoreboard), load_shots(plays, settings=config.plays)
    write_csv(align_videos(videos, shots, settings), sys.stdout)


def _settings(settings: "AlignSettings", scoreboard: str | None) -> "AlignSettings":
    if scoreboard is None:
        return settings
    try:
        return settings.model_validate(dict(settings) | {"scoreboard": scoreboard.split(",")})
    except ValueError:
        raise UserError(
            f"--scoreboard {scoreboard!r} is not a region. Give its top left and bottom right "
            "corners in whole pixels, such as 0,620,700,720."
        ) from None
