"""The terminal that a run shares with its jobs."""

import sys
from contextlib import suppress

# How `whodunk run` wants a run shown: "brief" or "full". Plain `snakemake` leaves it unset.
CONSOLE_VARIABLE = "WHODUNK_CONSOLE"


def say(text: str, end: str = "\n") -> None:
    """Print in place of the line of the work in hand, which is then drawn again."""
    with suppress(OSError):  # a closed pipe or a full disk must not stop the run
        print("\r\033[K" * sys.stderr.isatty() + text, end=end, file=sys.stderr, flush=True)


def erase_line() -> None:
    say("", end="")
