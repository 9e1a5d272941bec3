"""Commands on play-by-play."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from whodunk.errors import UserError

app = typer.Typer()

League = Literal["nba", "wnba", "mens-college-basketball", "womens-college-basketball"]
ConfigFile = Annotated[
    Path | None, typer.Option("--configfile", help="Settings to use in place of ./config.yaml.")
]
SHOWN = ["play_id", "period", "clock_s", "team", "player", "action", "made", "text"]


@app.command()
def plays(
    source: Annotated[
        str, typer.Argument(metavar="FILE_OR_ID", help="A saved reply, a game id or its URL.")
    ],
    team: Annotated[str | None, typer.Option(help="Keep one team's shots.")] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Fetch the game again though it is saved.")
    ] = False,
    configfile: ConfigFile = None,
) -> None:
    """List the shots of an ESPN game, with their classes.

    Example: whodunk plays 400828509 --team Warriors
    """
    from whodunk.basketball.plays.load import load_shots
    from whodunk.io.csvfile import write_csv
    from whodunk.project.config import read_config

    shots = load_shots(source, team, read_config(configfile).plays, refresh)
    write_csv(shots[[*SHOWN, "uncertain", "doubt"]], sys.stdout)


@app.command()
def games(
    team: Annotated[str, typer.Argument(help="An abbreviation, a nickname or a full name.")],
    date: Annotated[
        str | None, typer.Option(help="2016-01-18, 2016-01, or 2016-01-10..2016-02-05.")
    ] = None,
    season: Annotated[
        int | None, typer.Option(min=1900, max=2100, help="The year in which the season ends.")
    ] = None,
    league: Annotated[League, typer.Option(help="The team's league.")] = "nba",
    configfile: ConfigFile = None,
) -> None:
    """List a team's finished games as rows for videos.csv.

    Example: whodunk games Warriors --date 2016-01 > videos.csv
    """
    from whodunk.basketball.plays.schedule import find_games, parse_days
    from whodunk.io.csvfile import write_csv
    from whodunk.project.config import read_config

    when = parse_days(date) if date else season
    if when is None or (date and season):
        raise UserError("Give either --date or --season.")
    write_csv(find_games(team, league, when, read_config(configfile).plays), sys.stdout)
