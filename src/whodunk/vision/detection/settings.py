"""Settings of detection."""

from pathlib import Path

from pydantic import Field

from whodunk.core.settings import Settings

SHIPPED = "basketball"
DETR = "facebook/detr-resnet-50"


class TrainingSettings(Settings):
    """The Faster R-CNN that the rule `train_detector` trains."""

    labels: Path | None = Field(
        default=None, description="A folder of player boxes, as YOLO, COCO or Pascal VOC."
    )
    backbone: str = Field(
        default="timm/resnet18.a1_in1k", min_length=1, description="A timm CNN, by name or folder."
    )
    steps: int = Field(default=1200, ge=1, le=10**6, description="Training steps.")
    batch: int = Field(default=8, ge=1, le=1024, description="Pictures in a step.")
    rate: float = Field(default=3e-4, gt=0, le=1, description="AdamW's highest learning rate.")


class DetectSettings(Settings):
    """Which people in a frame may be the actor."""

    model: str = Field(
        default=SHIPPED,
        min_length=1,
        description=f"`{SHIPPED}` finds players and the rim. `{DETR}`, or another DETR by "
        "hub name or folder, finds people of any sport. Or a file from `train_detector`.",
    )
    candidates: int = Field(
        default=12, ge=1, le=100, description="K, the most candidates in a clip."
    )
    height: int = Field(
        default=400, ge=64, le=2160, description="Frames are scaled to this height to detect."
    )
    rate_hz: float = Field(
        default=15,
        ge=3,
        le=120,
        description="Frames looked at in a second of play. Tracks are interpolated between them.",
    )
    ball: bool = Field(default=True, description="Also run the ball finder.")
    # Left out of what files record: it changes detections only through the model's file.
    training: TrainingSettings = Field(
        default=TrainingSettings(), exclude=True, description="For a detector of your own."
    )
