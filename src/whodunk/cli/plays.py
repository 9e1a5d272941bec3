"""Commands on play-by-play."""

import typer

app = typer.Typer()
