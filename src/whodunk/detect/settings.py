"""Settings of detection."""

from pydantic import Field

from whodunk.settings import Settings

DETR = "facebook/detr-resnet-50"


class DetectSettings(Settings):
    """Which people in a frame may be the actor."""

    model: str = Field(DETR, min_length=1, description="A DETR by hub name or folder.")
    candidates: int = Field(12, ge=1, le=100, description="K, the most candidates in a frame.")
    height: int = Field(
        540, ge=64, le=2160, description="Frames are scaled to this many lines for the detector."
    )
