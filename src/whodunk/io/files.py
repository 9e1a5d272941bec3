"""Files that appear whole or not at all."""

import glob
import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from whodunk.core.runs import require_current_run


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """A draft path beside `path`, for a file or a new folder, renamed into place on success."""
    final = Path(path)
    final.parent.mkdir(parents=True, exist_ok=True)
    draft = final.with_name(f".{final.stem}.{os.getpid()}.part{final.suffix}")
    try:
        yield draft
        require_current_run()
        draft.replace(final)
    finally:
        _remove(draft)


def remove_drafts(path: str | Path) -> None:
    """What killed writers of `path` have left."""
    final = Path(path)
    pattern = f".{glob.escape(final.stem)}.[0-9]*.part{glob.escape(final.suffix)}"
    for draft in final.parent.glob(pattern):
        _remove(draft)


def _remove(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft)
    draft.unlink(missing_ok=True)


def write_text(path: str | Path, text: str) -> None:
    with atomic(path) as draft:
        draft.write_text(text, encoding="utf-8")


def safe_name(text: str) -> str:
    """A file name for any text. Different texts get different names."""
    if re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", text):
        return text
    plain = re.sub(r"[^A-Za-z0-9]+", "-", text)[-50:].strip("-") or "x"
    return f"{plain}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"
