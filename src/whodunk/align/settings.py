"""Settings of alignment."""

from whodunk.settings import Settings


class AlignSettings(Settings):
    """Settings of alignment."""
