"""The kinds of thing that detectors find, and the names under which others label them."""

KINDS = ("player", "ball", "basket", "referee")
PLAYER, BALL, BASKET, REFEREE = range(len(KINDS))

_NAMES = {
    **dict.fromkeys(("player", "person", "athlete", "goalkeeper"), PLAYER),
    **dict.fromkeys(("ball", "sports ball", "basketball"), BALL),
    **dict.fromkeys(("basket", "hoop", "rim"), BASKET),
    **dict.fromkeys(("referee", "ref", "umpire"), REFEREE),
}


def kind_of(name: str) -> int | None:
    """`player-jump-shot` is a player too: sets often give the shooter a class of his own."""
    words = name.lower().replace("-", " ").replace("_", " ").split() or [""]
    if words[0] == "player":
        return PLAYER
    return _NAMES.get(" ".join(words).removesuffix("s"))
