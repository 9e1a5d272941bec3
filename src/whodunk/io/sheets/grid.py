"""A sheet's rows as people really save them: any delimiter, a title, stray spaces, empty rows."""

import csv
import io
import itertools
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from whodunk.errors import UserError
from whodunk.io.csvfile import unguard

MAX_BYTES = 100_000_000
MAX_TITLE_ROWS = 30
DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Grid:
    """Every row of the file, so that an edit can write back what it does not understand."""

    delimiter: str
    rows: list[list[str]]
    header_at: int
    key: str = "video"  # the column by which the header is known

    @property
    def columns(self) -> list[str]:
        return [column_name(cell) for cell in self.rows[self.header_at]]

    def records(self) -> list[tuple[int, dict[str, str]]]:
        """The filled cells of each row of data, with its number in a spreadsheet."""
        columns, found = self.columns, []
        for number, row in enumerate(self.rows[self.header_at + 1 :], self.header_at + 2):
            cells = zip(itertools.chain(columns, itertools.repeat("*")), row, strict=False)
            record = {name: unguard(text) for name, cell in cells if (text := cell.strip())}
            if record and record.get(self.key, "").casefold() != self.key:  # a repeated header
                found.append((number, record))
        return found


def column_name(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", cell).casefold()).strip("_")


def read_grid(path: Path, key: str = "video") -> Grid:
    if not path.is_file():
        raise UserError(f"{path} is a folder or a broken link. Put the sheet there, or remove it.")
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB. Split the project.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise UserError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.")
    try:
        for delimiter in DELIMITERS:
            rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
            top = list(itertools.islice(rows, MAX_TITLE_ROWS))
            for at, row in enumerate(top):
                names = [name for name in map(column_name, row) if name]
                if key in names and len(names) > 1:
                    return Grid(delimiter, [*top, *rows], at, key)
    except csv.Error as error:
        raise UserError(f"{path} is not valid CSV ({error}). Look for an open quote.") from None
    raise UserError(f"{path} has no header row with a `{key}` column. Add one, and save as CSV.")
