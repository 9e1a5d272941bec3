"""Digests that tell Snakemake when a rule's code, weights or footage have changed."""

import ast
import hashlib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

SOURCE_ROOT = Path(__file__).parents[2]


class Digested(dict[str, str]):
    """A rule's parameter, of which Snakemake records and compares only the `digests`.

    The job uses `value`, which may hold paths without a moved project being redone. It fails
    unless the files in `stamps` are still as they were when the run began.
    """

    def __init__(
        self, digests: Mapping[str, str], value: Any = None, stamps: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(digests)
        self.value, self.stamps = value, dict(stamps or {})


def digest(content: str | bytes) -> str:
    data = content.encode() if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:16]


def stamp(path: str | Path) -> str:
    """Changes when a file or folder is replaced, even by an older one. "" if there is none."""
    path = Path(path).expanduser()
    if path.is_dir():
        return digest(repr([(file.name, stamp(file)) for file in files_of(path)]))
    return f"{path.stat().st_size}@{int(path.stat().st_mtime)}" if path.is_file() else ""


def files_of(path: str | Path) -> list[Path]:
    """The file itself, or the files directly in a folder."""
    path = Path(path).expanduser()
    return list(filter(Path.is_file, sorted(path.iterdir()) if path.is_dir() else [path]))


def code_digest(script: Path) -> str:
    return digest(" ".join(sorted(map(_file_digest, code_files(script)))))


@cache
def code_files(script: Path) -> frozenset[Path]:
    """A script, every whodunk module that it reaches, and those modules' assets."""
    reached, waiting = set(), [script]
    while waiting:
        file = waiting.pop()
        if file not in reached:
            reached.add(file)
            waiting += _imports(file)
    return frozenset([*reached, *(asset for module in reached for asset in _assets(module))])


@cache
def _file_digest(file: Path) -> str:
    return digest(file.read_bytes())


@cache
def _imports(file: Path) -> list[Path]:
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    stems = [SOURCE_ROOT / name.replace(".", "/") for name in names if name.startswith("whodunk.")]
    files = [file for stem in stems for file in (stem.with_suffix(".py"), stem / "__init__.py")]
    return [file for file in files if file.is_file()]


def _assets(module: Path) -> Iterator[Path]:
    """Weights and templates lie beside the module that names them."""
    for asset in _data_files(module.parent):
        if asset.name.encode() in module.read_bytes():
            yield asset


@cache
def _data_files(package: Path) -> list[Path]:
    return [f for f in package.rglob("*") if f.is_file() and f.suffix not in (".py", ".pyc")]
