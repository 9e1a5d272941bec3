"""HDF5 files, written once, that carry their kind, format version and settings."""

import io
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import h5py
import pandas as pd

from whodunk.errors import UserError
from whodunk.io.files import atomic

Record = TypeVar("Record")
FORMAT_VERSION = 2
# Settings that change how well or how fast something is measured, but not what it means.
COMPATIBLE = {"features.int8", "detect.height", "detect.rate_hz"}


@contextmanager
def create(path: str | Path, kind: str, settings: Mapping[str, Any]) -> Iterator[h5py.File]:
    with atomic(path) as draft, _Draft(draft, "w+") as stream, h5py.File(stream, "w") as file:
        file.attrs.update(kind=kind, format_version=FORMAT_VERSION, settings=json.dumps(settings))
        yield file


class _Draft(io.FileIO):
    """Holds a failed write back until the end. HDF5 would crash on it, or lose it and go on."""

    fault: OSError | None = None

    def write(self, data: Any) -> int:
        whole = left = memoryview(data).cast("B")
        try:
            while left and not self.fault:
                left = left[super().write(left) :]
        except OSError as error:
            self.fault = error
        return len(whole)

    def truncate(self, size: int | None = None) -> int:
        try:
            return super().truncate(size)
        except OSError as error:
            self.fault = self.fault or error
            return 0

    def __exit__(self, *_: object) -> None:
        self.close()
        if self.fault:
            folder, cause = Path(str(self.name)).parent, self.fault.strerror
            raise UserError(f"Could not write to {folder} ({cause}). Make room on its disk.")


def read(path: str | Path, kind: str) -> h5py.File:
    """The open file, to be used in a `with` block."""
    remedy = "Delete it and run the workflow again."
    try:
        # Locks fail on NFS, and a file that is renamed into place when whole needs none.
        file = h5py.File(path, "r", locking=False)
    except OSError as error:
        raise UserError(f"{path} cannot be read as HDF5 ({error}). {remedy}") from None
    check_format(path, dict(file.attrs), kind)
    return file


def check_format(path: str | Path, header: Mapping[str, Any], kind: str) -> None:
    if header.get("kind") != kind:
        found = header.get("kind", "something else")
        raise UserError(f"{path} holds {found}, not {kind}. Give a whodunk {kind} file.")
    if int(header["format_version"]) > FORMAT_VERSION:
        version = header["format_version"]
        raise UserError(f"{path} has the newer format {version}. Upgrade whodunk to read it.")


def settings_of(file: h5py.File) -> dict[str, Any]:
    return dict(json.loads(file.attrs["settings"]))


def differences(ours: Mapping[str, Any], theirs: Mapping[str, Any], prefix: str = "") -> list[str]:
    """Those of `ours` that differ in `theirs`, by their dotted names."""
    found = []
    for key in sorted(ours):
        a, b = ours[key], theirs.get(key)
        if isinstance(a, Mapping) and isinstance(b, Mapping):
            found += differences(a, b, f"{prefix}{key}.")
        elif a != b and prefix + key not in COMPATIBLE:
            found.append(f"{prefix}{key} is {b!r}, not {a!r}")
    return found


def write_table(file: h5py.File, name: str, table: pd.DataFrame) -> None:
    """A group with a dataset a column."""
    group = file.create_group(name, track_order=True)
    for column, values in table.items():
        if pd.api.types.is_numeric_dtype(values):
            group[column] = values.to_numpy()
        else:
            group.create_dataset(column, data=values.to_numpy(object), dtype=h5py.string_dtype())


def read_table(file: h5py.File, name: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            column: (data.asstr() if h5py.check_string_dtype(data.dtype) else data)[()]
            for column, data in file[name].items()
        }
    )


def write_record(group: h5py.Group, record: Any) -> None:
    """A dataclass of arrays and other such dataclasses, with a dataset a field."""
    for name, value in vars(record).items():
        if is_dataclass(value):
            write_record(group.create_group(name), value)
        else:
            group[name] = value


def read_record(group: h5py.Group, kind: type[Record]) -> Record:
    types = get_type_hints(kind)
    return kind(
        **{
            name: read_record(item, types[name]) if isinstance(item, h5py.Group) else item[()]
            for name, item in group.items()
        }
    )
