"""Settings of the tube study."""

from whodunk.settings import Settings


class PmilSettings(Settings):
    """Settings of the tube study."""
