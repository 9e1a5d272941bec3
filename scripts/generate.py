"""Write the files that follow from others. Run `make generate`; a test fails when they drift."""

import inspect
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import yaml
from pydantic.fields import FieldInfo

from whodunk.core.settings import Settings
from whodunk.project.config import DEMO, PAPER, Config

ROOT = Path(__file__).resolve().parents[1]
BOUNDS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<", "multiple_of": "a multiple of"}
INTRODUCTION = """\
# Configuration

<!-- Written by `make generate` from whodunk.project.config.Config. Edit the descriptions there. -->

Settings come from `config.yaml` in the folder where the command runs. Write only those that you
change. A section's settings are indented under its name:

```yaml
data: my-games
clips:
  frames: 5
```

Every command takes two options that are laid over that file: first each `--configfile`, and then
each `--config`. A setting that they do not name keeps its value.

| to | add to the command |
|---|---|
| add the settings of another file | `--configfile other.yaml` |
| change settings for one run | `--config seed=1 grounding.prior=0` |
| give a list or a whole section | `--config 'protocol.levels=[1, 2]' 'clips={frames: 5}'` |
| run the demo although `data` is set | `--config data=` |

Plain `snakemake` takes the same options, but no dots in a name, so give it sections. It also needs
its targets before these options, or after `--`.

Paths count from the folder where the workflow runs. A misspelt, repeated or out-of-range setting
stops the run with its name, and `whodunk check` lists them. A changed setting reruns the stages
that use it. Cores, memory and GPUs are not settings: see [clusters](clusters.md).
"""


def configuration_page() -> str:
    lines = [INTRODUCTION, *_section(Config(), "")]
    for title, when, preset in [
        ("The paper's recipe", "With `recipe: paper`", PAPER),
        ("The demo's schedule", "Without `data`", DEMO),
    ]:
        lines += [f"## {title}\n", f"{when}, these replace the defaults. Your own settings win.\n"]
        lines += ["| setting | value |", "|---|---|"]
        for section, values in preset.items():
            lines += [f"| `{section}.{key}` | {_value(value)} |" for key, value in values.items()]
        lines.append("")
    return "\n".join(lines)


def _section(settings: Settings, name: str, about: str | None = None) -> Iterator[str]:
    fields, values = type(settings).model_fields, settings.model_dump(mode="json")
    sections = [key for key in fields if isinstance(getattr(settings, key), Settings)]
    yield f"{'#' * (2 + name.count('.'))} {f'`{name}`' if name else 'General'}\n"
    if name and (about := about or type(settings).__doc__):
        yield inspect.cleandoc(about) + "\n"
    if plain := [key for key in fields if key not in sections]:
        yield "| setting | default | allowed | meaning |\n|---|---|---|---|"
        for key in plain:
            if not (meaning := fields[key].description):
                raise ValueError(f"The setting {name}.{key} needs a description.")
            cells = [f"`{key}`", _value(values[key]), _allowed(fields[key]), meaning]
            yield f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |"
        yield ""
    for key in sections:
        path = f"{name}.{key}".lstrip(".")
        yield from _section(getattr(settings, key), path, fields[key].description)


def _value(value: Any) -> str:
    """As it would be typed in the file."""
    return f"`{yaml.safe_dump([value], default_flow_style=True, width=1000).strip()[1:-1]}`"


def _allowed(field: FieldInfo) -> str:
    kinds = [field.annotation, *get_args(field.annotation)]
    choices = [_value(v) for kind in kinds if get_origin(kind) is Literal for v in get_args(kind)]
    bounds = [
        f"{sign} {getattr(rule, bound):,}"
        for bound, sign in BOUNDS.items()
        for rule in field.metadata
        if hasattr(rule, bound)
    ]
    return ", ".join(choices + bounds)


def conda_environment() -> str:
    """Jobs take whodunk and Snakemake from the installation that started them."""
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    pins = {_package(line): line for line in (ROOT / "requirements.lock").read_text().splitlines()}
    packages = [pins[name] for name in map(_package, needs) if name != "snakemake"]
    dependencies = ["python=3.11", "ffmpeg", "pip", {"pip": packages}]
    header = "# Written by `make generate` from pyproject.toml and requirements.lock.\n"
    return header + yaml.safe_dump({"channels": ["conda-forge"], "dependencies": dependencies})


def _package(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")


GENERATED = {"docs/configuration.md": configuration_page, "envs/whodunk.yaml": conda_environment}

if __name__ == "__main__":
    for path, content in GENERATED.items():
        (ROOT / path).write_text(content(), encoding="utf-8")
