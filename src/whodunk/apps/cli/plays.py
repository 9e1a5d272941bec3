"""Commands on play-by-play."""

import sys
from typing import Annotated, Literal

import typer

from whodunk.apps.cli.settings import config_of
from whodunk.errors import UserError

app = typer.Typer()

League = Literal["nba", "wnba", "mens-college-basketball", "womens-college-basketball"]
SHOWN = ["play_id", "period", "clock_s", "team", "player", "action", "made", "text"]


@app.command()
def plays(
    ctx: typer.Context,
    source: Annotated[
        str, typer.Argument(metavar="FILE_OR_ID", help="A saved log, an ESPN id or its URL.")
    ],
    team: Annotated[str | None, typer.Option(help="Keep one team's shots.")] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Fetch the game again though it is saved.")
    ] = False,
) -> None:
    """List the shots of a game, with their classes.

    A saved log may be ESPN's, the NBA's, or one of sportsdataverse (hoopR, wehoop).

    Example: whodunk plays 400828509 --team Warriors
    """
    from whodunk.basketball.plays.load import load_shots
    from whodunk.io.csvfile import write_csv

    shots = load_shots(source, team, config_of(ctx).plays, refresh)
    write_csv(shots[[*SHOWN, "uncertain", "doubt", "number"]], sys.stdout)


@app.command()
def games(
    ctx: typer.Context,
    team: Annotated[str, typer.Argument(help="An abbreviation, a nickname or a full name.")],
    date: Annotated[
        str | None, typer.Option(help="2016-01-18, 2016-01, or 2016-01-10..2016-02-05.")
    ] = None,
    season: Annotated[
        int | None, typer.Option(min=1900, max=2100, help="The year in which the season ends.")
    ] = None,
    league: Annotated[League, typer.Option(help="The team's league.")] = "nba",
) -> None:
    """List a team's finished games as rows for videos.csv.

    Example: whodunk games Warriors --date 2016-01 > videos.csv
    """
    from whodunk.basketball.plays.schedule import find_games, parse_days
    from whodunk.io.csvfile import write_csv

    when = parse_days(date) if date else season
    if when is None or (date and season):
        raise UserError("Give either --date or --season.")
    write_csv(find_games(team, league, when, config_of(ctx).plays), sys.stdout)
