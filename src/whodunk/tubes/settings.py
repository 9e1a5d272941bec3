"""Settings of tube proposals."""

from whodunk.settings import Settings


class TubeSettings(Settings):
    """Settings of tube proposals."""
