"""The command that imports UCF-Sports."""

import typer

app = typer.Typer()
