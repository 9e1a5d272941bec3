"""Settings of detection."""

from whodunk.settings import Settings


class DetectSettings(Settings):
    """Settings of detection."""
