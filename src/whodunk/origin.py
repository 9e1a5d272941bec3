"""Guarding results whose history is lost.

Snakemake sees changed settings, sheets and code only through its records in `.snakemake/`. Where
those are deleted, or the results are moved away from them, it would keep outdated files silently.
"""

import json
import uuid
from pathlib import Path

from whodunk.config import Config
from whodunk.errors import UserError
from whodunk.files import write_text
from whodunk.provenance import SOURCE_ROOT, digest, stamp
from whodunk.sheets import Sheets
from whodunk.sheets.columns import COLUMNS


class Origin:
    def __init__(self, config: Config, sheets: Sheets) -> None:
        self.sources = [*sheets.videos.path, *sheets.videos.plays]
        self.config, self.record = config, config.results / ".origin.json"
        self.witness = Path(".snakemake", "whodunk", digest(str(config.results)))
        self.saved = json.loads(self.record.read_bytes()) if self.record.exists() else {}
        token = self.witness.read_text() if self.witness.exists() else None
        self.has_history = not self.saved or self.saved["token"] == token

    def check(self) -> None:
        if self.has_history:
            return
        if changed := [part for part, now in self._state().items() if self.saved.get(part) != now]:
            raise UserError(
                f"The {', '.join(changed)} differ from those of the last whole run in "
                f"{self.config.results}, "
                "and this folder's .snakemake has no history of it to tell what is outdated. Run "
                "from the folder that made it, or delete it, or set `results` to a new folder."
            )

    def remember(self, whole: bool) -> None:
        """Until a `whole` run has succeeded, the results vouch only for what has not changed."""
        if self.has_history:
            state = {
                k: now for k, now in self._state().items() if whole or self.saved.get(k) == now
            }
            self.saved = {"token": self.saved.get("token", uuid.uuid4().hex), **state}
            write_text(self.witness, self.saved["token"])
            write_text(self.record, json.dumps(self.saved))

    def _state(self) -> dict[str, str]:
        sheets = [self.config.sheets_folder / name for name in COLUMNS]
        files = [*self.sources, self.config.features.backbone, self.config.detect.model]
        code = sorted((SOURCE_ROOT / "whodunk").rglob("*.py"))
        return {
            "settings": digest(self.config.model_dump_json(exclude={"data", "results"})),
            "sheets": digest(b"".join(path.read_bytes() for path in sheets if path.exists())),
            "footage and weights": digest(" ".join(map(stamp, filter(None, files)))),
            "source files": digest(b"".join(path.read_bytes() for path in code)),
        }
