"""Settings of fetching play-by-play."""

from whodunk.settings import Settings


class PlaysSettings(Settings):
    """Settings of fetching play-by-play."""
