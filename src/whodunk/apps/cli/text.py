"""Times as people type them, and tables that are printed as they grow."""

import io
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from whodunk.errors import UserError

if TYPE_CHECKING:
    import pandas as pd


def seconds_of(option: str, text: str) -> float:
    from whodunk.io.sheets.cells import seconds

    try:
        return seconds(text.strip())
    except ValueError as error:
        raise UserError(f"{option} {text!r} {error}.") from None


def print_each(parts: Iterable["pd.DataFrame"]) -> Iterator["pd.DataFrame"]:
    """Print the parts of one table and pass them on, so that Ctrl-C loses none that is done."""
    from whodunk.io.csvfile import write_csv

    for number, rows in enumerate(parts):
        write_csv(rows, text := io.StringIO())
        header, body = text.getvalue().split("\n", 1)
        print(body if number else f"{header}\n{body}", end="", flush=True)
        yield rows
