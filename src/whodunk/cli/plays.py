"""Commands on play-by-play."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from whodunk.errors import UserError

if TYPE_CHECKING:
    from whodunk.plays.settings import PlaysSettings

app = typer.Typer()

ConfigFile = Annotated[
    Path | None, typer.Option("--configfile", help="A config file whose `plays` section applies.")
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
    from whodunk.csvfile import write_csv
    from whodunk.plays.load import load_shots

    shots = load_shots(source, team, _settings(configfile), refresh)
    write_csv(shots[[*SHOWN, "uncertain", "doubt"]], sys.stdout)


def _settings(configfile: Path | None) -> "PlaysSettings":
    import yaml

    from whodunk.config import load_config

    try:
        given = yaml.safe_load(configfile.read_bytes()) if configfile else None
    except yaml.YAMLError as error:
        raise UserError(f"{configfile} is not valid YAML: {error}") from None
    if not isinstance(given, dict | None):
        raise UserError(f"{configfile} is not a config file. Write it as `setting: value` lines.")
    return load_config(given or {}).plays
