"""Model files: safetensors, so that loading runs no code, with their settings inside."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from whodunk.errors import UserError
from whodunk.io.files import atomic
from whodunk.io.store import FORMAT_VERSION, check_format
from whodunk.io.weights import digest_weights

NETWORK_SETTINGS = ("model", "backbone")  # the settings, of any stage, that name weights


def save_model(
    path: str | Path, kind: str, weights: Mapping[str, np.ndarray], about: Mapping[str, Any]
) -> None:
    """`about` is whatever JSON the model needs beside its weights: settings, classes."""
    local = {name: found for name in _networks(about) if (found := digest_weights(name))}
    header = {"kind": kind, "format_version": FORMAT_VERSION, **about, "local_weights": local}
    arrays = {name: np.asarray(values, order="C") for name, values in weights.items()}
    with atomic(path) as draft:
        draft.write_bytes(save(arrays, {"whodunk": json.dumps(header)}))


def read_header(path: str | Path) -> dict[str, Any]:
    """The model's `kind`, `format_version` and all that was saved about it."""
    try:
        with safe_open(path, "numpy") as file:
            return dict(json.loads((file.metadata() or {})["whodunk"]))
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        raise UserError(
            f"{path} is not a whodunk model ({error}). Give a .safetensors file of results/models/."
        ) from None


def load_model(path: str | Path, kind: str) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """Refuses a model whose detector or backbone has changed since it was trained."""
    header = read_header(path)
    check_format(path, header, kind)
    for name, trained_with in header.get("local_weights", {}).items():  # release 0.1.0 has none
        if digest_weights(name) not in (trained_with, None):  # missing ones fail when needed
            raise UserError(
                f"{path} was trained with other weights than those now in {name}. "
                "Put the earlier ones back, or train the model again."
            )
    with safe_open(path, "numpy") as file:
        return {name: file.get_tensor(name) for name in file.keys()}, header  # noqa: SIM118


def _networks(settings: Mapping[str, Any]) -> Iterator[str]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _networks(value)
        elif key in NETWORK_SETTINGS and isinstance(value, str):
            yield value
