"""The command that follows the players, the ball and the rim."""

import math
from pathlib import Path
from typing import Annotated

import typer

from whodunk.apps.cli.settings import config_of
from whodunk.apps.cli.text import print_each, seconds_of

app = typer.Typer()

Time = Annotated[str | None, typer.Option(metavar="SECONDS", help="Also as h:mm:ss.")]


@app.command()
def track(
    ctx: typer.Context,
    video: Annotated[Path, typer.Argument(help="Any footage.")],
    start: Time = None,
    end: Time = None,
) -> None:
    """Print the box of each player, the ball and the rim in every frame.

    A player keeps his `track` number until he is lost or the camera cuts.

    Example: whodunk track game.mp4 --start 1:05 --end 1:20 > tracks.csv
    """
    from whodunk.project.sport_choice import with_sport

    start_s = seconds_of("--start", start) if start else 0
    end_s = seconds_of("--end", end) if end else math.inf
    settings = with_sport(config_of(ctx)).detect

    from whodunk.vision.track_table import track_video

    for _ in print_each(track_video(video, settings, start_s, end_s)):
        pass
