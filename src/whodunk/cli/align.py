"""Commands on the game clock and on alignment."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whodunk.errors import UserError

if TYPE_CHECKING:
    from whodunk.align.settings import AlignSettings

app = typer.Typer()

Scoreboard = Annotated[
    str | None,
    typer.Option(metavar="X1,Y1,X2,Y2", help="Look for the scoreboard only in these pixels."),
]


@app.command()
def clock(
    video: Annotated[Path, typer.Argument(help="A broadcast with a scoreboard.")],
    scoreboard: Scoreboard = None,
) -> None:
    """Print the period, clock and scores at each second that the scoreboard shows.

    Example: whodunk clock game.mp4
    """
    from whodunk.align.scan import read_clock
    from whodunk.align.timemap import fit_map
    from whodunk.csvfile import write_csv

    write_csv(fit_map(read_clock(video, _settings(scoreboard))).each_second(), sys.stdout)


@app.command()
def align(
    videos: Annotated[
        list[Path], typer.Argument(metavar="VIDEO...", help="The files of one game.")
    ],
    plays: Annotated[str, typer.Argument(help="A saved ESPN reply, a game id or its URL.")],
    scoreboard: Scoreboard = None,
) -> None:
    """Place each shot of the play-by-play on its release, or say why it is not placed.

    Example: whodunk align first-half.mp4 second-half.mp4 400828509
    """
    from whodunk.align.account import align_videos
    from whodunk.csvfile import write_csv
    from whodunk.plays.load import load_shots

    settings = _settings(scoreboard)
    write_csv(align_videos(videos, load_shots(plays), settings), sys.stdout)


def _settings(scoreboard: str | None) -> "AlignSettings":
    from whodunk.align.settings import AlignSettings

    try:
        corners = None if scoreboard is None else scoreboard.split(",")
        return AlignSettings.model_validate({"scoreboard": corners})
    except ValueError:
        raise UserError(
            f"--scoreboard {scoreboard!r} is not a region. Give its top left and bottom right "
            "corners in whole pixels, such as 0,620,700,720."
        ) from None
