"""Commands that read the clock and place shots."""

import typer

app = typer.Typer()
