"""Pretrained weights, by hub name or local path."""

import hashlib
from pathlib import Path

from whodunk.core.provenance import digest
from whodunk.errors import UserError

HUB_FILES = ["*.json", "model.safetensors"]


def locate_weights(name: str) -> Path:
    """A downloaded copy is kept for good: weights never change silently, and nodes need no net."""
    local = Path(name).expanduser()
    if local.exists():
        return local

    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(name, f) for f in ("model.safetensors", "config.json")]
        if isinstance(cached[0], str) and isinstance(cached[1], str):
            return Path(cached[0]).parent
        return Path(snapshot_download(name, allow_patterns=HUB_FILES))
    except Exception as error:  # the hub's client raises a dozen unrelated kinds
        cause = str(error).partition("\n")[0]
        raise UserError(
            f"The weights {name!r} are not on disk and could not be downloaded ({cause}). "
            "Give a Hugging Face name, or a folder with config.json and model.safetensors."
        ) from None


def digest_weights(name: str) -> str | None:
    """Of the content of a local file or model folder. None for a hub name, which never changes."""
    local = Path(name).expanduser()
    if local.is_file():
        files = [local]
    elif (local / "config.json").is_file():
        files = [local / "config.json", *sorted(local.glob("*.safetensors"))]
    else:
        return None
    return digest(" ".join(map(_sha256, files)))


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
