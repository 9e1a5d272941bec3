"""The command that proposes tubes."""

import typer

app = typer.Typer()
