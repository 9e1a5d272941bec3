"""Settings of the demo."""

from whodunk.settings import Settings


class DemoSettings(Settings):
    """Settings of the demo."""
