"""The one error that is shown to users without a traceback."""

from collections.abc import Sequence

MAX_PROBLEMS_SHOWN = 50


class UserError(Exception):
    """Input that whodunk cannot use. The message names the item and the remedy."""


def raise_together(problems: Sequence[str]) -> None:
    """Report every problem at once, so that one pass over the inputs can fix them all."""
    if not problems:
        return
    lines = list(problems[:MAX_PROBLEMS_SHOWN])
    if len(problems) > len(lines):
        lines.append(f"... and {len(problems) - len(lines)} more.")
    raise UserError("\n".join(lines))
