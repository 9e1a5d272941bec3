"""Settings of candidate features."""

from pydantic import Field

from whodunk.core.settings import Settings

NOTHING_TO_FINETUNE = (
    "grounding.finetune trains the backbone, and there is none. "
    "Set features.backbone, or set grounding.finetune to false."
)


class FeatureSettings(Settings):
    backbone: str | None = Field(
        "facebook/dinov2-small",
        description="DINOv2 or a timm CNN (`timm/vgg16.tv_in1k`) by hub name or folder, "
        "or `alexnet`, or a file of torchvision's AlexNet weights. None leaves appearance out, "
        "which basketball does unless this, `crop_px`, `context` or `bands` is set.",
    )
    int8: bool = Field(
        True,
        description="On a CPU, run a frozen DINOv2 in 8 bits, which is faster. "
        "Models work with features of either kind.",
    )
    crop_px: tuple[int, int] | None = Field(
        None, description="Height and width of a crop. None suits the backbone."
    )
    context: float = Field(
        0.1, ge=0, le=2, description="Margin around a candidate's box, as a share of its height."
    )
    bands: int = Field(
        4,
        ge=0,
        le=16,
        description="Horizontal bands in which the feature map is pooled, which keeps the pose. "
        "0 takes the backbone's own vector. VGG16 and AlexNet always give fc7.",
    )
