"""The options --config and --configfile, which every command takes."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import typer

from whodunk.errors import UserError
from whodunk.project.layers import Layers

if TYPE_CHECKING:
    from whodunk.project.config import Config

HELP = (
    "Settings come from ./config.yaml. Lay others over them with --configfile FILE, "
    "or with --config NAME=VALUE, such as --config grounding.prior=0."
)
_OPTIONS = "--config", "--configfile", "--configfiles"
_ASSIGNMENT = re.compile(r"\w[\w.]*=.*", re.DOTALL)
_YAML, _YAML_OR_JSON = re.compile(r".*\.ya?ml"), re.compile(r".*\.(ya?ml|json)")


def take_layers(command: str | None, arguments: list[str]) -> tuple[Layers, list[str]]:
    """The layers, and the other arguments. As in Snakemake, one option takes several values."""
    # To the other commands, a .json is a play-by-play or a file of boxes.
    further_file = _YAML_OR_JSON if command == "run" else _YAML
    files, assignments, rest, waiting = list[str](), list[str](), [], list(arguments)
    while waiting and waiting[0] != "--":
        option, _, attached = (argument := waiting.pop(0)).partition("=")
        waiting[:0] = [attached] if attached and option in _OPTIONS else []
        if option in ("--config", "-C"):
            if not (found := _take(waiting, _ASSIGNMENT)):
                raise UserError("--config needs NAME=VALUE, such as --config grounding.prior=0.")
            assignments += found
        elif option in ("--configfile", "--configfiles"):
            if not waiting:
                raise UserError("--configfile needs the name of a file with settings.")
            files += [waiting.pop(0), *_take(waiting, further_file)]
        else:
            rest.append(argument)
    return Layers(files, assignments), rest + waiting


def config_of(
    ctx: typer.Context, options: Mapping[str, object] | None = None, demo: bool = False
) -> "Config":
    """`options` are the command's own, by the dotted name of the setting that each stands for."""
    from whodunk.project.config import read_config

    own = [f"{name}={value}" for name, value in (options or {}).items() if value is not None]
    return read_config(replace(ctx.obj, assignments=[*ctx.obj.assignments, *own]), demo)


def _take(waiting: list[str], pattern: re.Pattern[str]) -> list[str]:
    taken = []
    while waiting and pattern.fullmatch(waiting[0]):
        taken.append(waiting.pop(0))
    return taken
