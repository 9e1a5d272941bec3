"""Settings of clips."""

from pydantic import Field

from whodunk.core.settings import Settings


class ClipSettings(Settings):
    before_s: float = Field(0.6, ge=0, le=10, description="Seconds of play before the event.")
    after_s: float = Field(0.4, gt=0, le=10, description="Seconds of play after the event.")
    frames: int = Field(9, ge=1, le=64, description="Frames sampled from a clip.")
