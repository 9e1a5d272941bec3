"""Where settings come from: config.yaml, then each --configfile, then each --config."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Any

import yaml

from whodunk.errors import UserError

CONFIG_FILE = Path("config.yaml")  # of the folder in which whodunk runs
ASSIGNMENTS_VARIABLE = "WHODUNK_ASSIGNMENTS"  # takes them past Snakemake, which refuses dots
_YAML_RULES = (
    "Write each setting once as `name: value`, indent a section's lines alike, "
    "and put odd text in single quotes."
)


@dataclass(frozen=True)
class Layers:
    files: Sequence[str | Path] = ()
    assignments: Sequence[str] = ()  # such as grounding.prior=0

    def given(self) -> dict[str, Any]:
        """What the layers say together, before defaults and checks."""
        return reduce(laid_over, [layer for _, layer in self.named()], {})

    def named(self) -> list[tuple[str, dict[str, Any]]]:
        """Each layer with its name for messages, the lowest first."""
        files = [CONFIG_FILE] * CONFIG_FILE.exists() + [Path(path) for path in self.files]
        layers = [(str(path), read_given(path)) for path in files]
        return layers + [("--config", _assigned(text)) for text in self.assignments]


def laid_over(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(lower)
    for key, value in upper.items():
        if isinstance(lower.get(key), Mapping) and isinstance(value, Mapping | None):
            value = laid_over(lower[key], value or {})
        merged[key] = value
    return merged


def _assigned(text: str) -> dict[str, Any]:
    """A value stays text, for its setting to convert, unless it is a list, a section or null."""
    name, _, written = text.partition("=")
    value: Any = written
    if written[:1] in "[{" or written in ("null", "None"):
        try:
            value = None if written == "None" else yaml.load(written, _OnceLoader)
        except (yaml.YAMLError, ValueError):
            remedy = "Write a list as [1, 2] and a section as {name: value}, in quotes."
            raise UserError(f"--config {text} cannot be read. {remedy}") from None
    for key in reversed(name.split(".")):
        value = {key: value}
    return dict(value)


def read_given(path: Path) -> dict[str, Any]:
    try:
        given = yaml.load(path.read_text(encoding="utf-8-sig").expandtabs(), _OnceLoader)
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}). Check its name.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{path}, line {line}: {error.problem}. {_YAML_RULES}") from None
    except (yaml.YAMLError, ValueError) as error:  # a control character, or a date like 2024-13-1
        raise UserError(f"{path}: {str(error).splitlines()[0]}. {_YAML_RULES}") from None
    if not isinstance(given, dict | None):
        raise UserError(f"{path} holds no settings. {_YAML_RULES}")
    return given or {}


class _OnceLoader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys, which would silently drop a whole section."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        lines: dict[str, int] = {}
        for key, _ in node.value:
            if (name := str(key.value)) in lines:
                problem = f"`{name}` is already set on line {lines[name]}"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            lines[name] = key.start_mark.line + 1
        return super().construct_mapping(node, deep)
