"""The command that lists candidates."""

import typer

app = typer.Typer()
