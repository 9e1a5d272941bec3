"""Names of actions."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from whodunk.errors import UserError


def action_key(name: str) -> str:
    """Equal for names that differ only in case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_\-\u2010-\u2015]+", "", unicodedata.normalize("NFKC", name)).casefold()


def spellings(names: Iterable[str], built_in: Iterable[str] = ()) -> dict[str, str]:
    """One spelling for each name: a built-in one, or else the first that is used."""
    names = list(dict.fromkeys(names))
    chosen = {action_key(name): name for name in reversed([*built_in, *names])}
    return {name: chosen[action_key(name)] for name in names}


def find_action(action: str, known: Sequence[str]) -> int:
    """Its place among the classes of a model."""
    keys = [action_key(name) for name in known]
    if action_key(action) not in keys:
        raise UserError(f"The model does not know {action!r}. It knows: {', '.join(known)}.")
    return keys.index(action_key(action))


def in_order(names: Iterable[str], built_in: Sequence[str]) -> list[str]:
    """The distinct names: the built-in ones in their order, and then the others sorted."""
    found = set(names)
    return [*(name for name in built_in if name in found), *sorted(found - {*built_in})]
