"""The command that opens the annotation page."""

from typing import Annotated

import typer

from whodunk.apps.cli.settings import config_of

app = typer.Typer()


@app.command()
def annotate(
    ctx: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Open a local page for reviewing the shots and picking each one's shooter.

    Every change is saved to boxes.csv or events.csv at once. The page needs clips and candidates,
    but no model.

    \b
    Example:
      whodunk run --until detect_players
      whodunk annotate
    """
    import threading
    import webbrowser

    from whodunk.apps.annotate.server import open_server
    from whodunk.apps.annotate.session import Session
    from whodunk.io.sheets import read_sheets
    from whodunk.project.sport_choice import settle_sport
    from whodunk.project.sports import BUILT_IN_ACTIONS

    config = config_of(ctx, demo=True)
    config, _ = settle_sport(config, read_sheets(config.sheets_folder, BUILT_IN_ACTIONS))
    server = open_server(Session(config), port)
    address = f"http://{server.host}:{server.port}/"
    typer.echo(f"Annotate at {address} and press Ctrl-C here when you are done.", err=True)
    if browser:  # a text browser would block, before there is a server to answer it
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.serve_forever()
