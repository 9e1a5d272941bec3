"""Settings of tube proposals."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from whodunk.core.settings import Settings
from whodunk.vision.detection.settings import DETR

Method = Literal["hvc", "atm", "adt", "person"]
METHODS: tuple[Method, ...] = get_args(Method)
MAX_SIZE_TIMES_FRAMES = 65_536

MaxTubes = Annotated[int, Field(ge=1, le=5000, description="The most tubes kept for a video.")]
SizePx = Annotated[
    int, Field(ge=64, le=512, description="Frames are scaled to this longer side, in pixels.")
]
Margin = Annotated[
    float, Field(ge=0, le=1, description="Room on each side of a box, as a share of its mean side.")
]
DuplicateIou = Annotated[
    float, Field(gt=0, le=1, description="A tube with more IoU with an earlier one is dropped.")
]


class MethodSettings(Settings):
    """What every method is given."""

    max_tubes: MaxTubes = 400
    margin: Margin = 0.12
    size_px: SizePx = 192
    frame_step: int = Field(
        default=2,
        ge=1,
        description="Every nth frame is looked at, and boxes between are interpolated.",
    )
    max_frames: int = Field(
        default=128,
        ge=2,
        le=512,
        description="The most frames looked at: a long video gets wider steps.",
    )

    @model_validator(mode="after")
    def _fits_in_memory(self) -> Self:
        if self.size_px * self.max_frames > MAX_SIZE_TIMES_FRAMES:
            raise ValueError(
                f"size_px times max_frames is past the limit of {MAX_SIZE_TIMES_FRAMES:,}; "
                "lower one of them"
            )
        return self


class RegionSettings(MethodSettings):
    """A method that groups voxels or trajectories, and knows nothing of people."""

    duplicate_iou: DuplicateIou = 0.8


class AdtSettings(RegionSettings):
    """ADT follows single points, which takes larger frames."""

    max_tubes: MaxTubes = 2000
    margin: Margin = 0.04
    size_px: SizePx = 256
    duplicate_iou: DuplicateIou = 0.88


class PersonSettings(MethodSettings):
    """Detected people, linked over time. `size_px` does not bear on their tubes."""

    max_tubes: MaxTubes = 20
    margin: Margin = 0.08
    model: str = Field(
        default=DETR, min_length=1, description="The person detector: a hub name or folder."
    )
    detector_height: int = Field(
        default=320,
        ge=64,
        le=2160,
        description="Frames are scaled to this many lines for the detector.",
    )
    detections: int = Field(
        default=10,
        ge=2,
        le=128,
        description="The detector sees this many frames; more in a long video.",
    )


class TubeSettings(Settings):
    """Settings of tube proposals."""

    shards: int = Field(
        default=8,
        ge=1,
        le=10_000,
        description="Jobs a method. A new video reruns the one it falls in.",
    )
    hvc: RegionSettings = RegionSettings()
    atm: RegionSettings = RegionSettings()
    adt: AdtSettings = AdtSettings()
    person: PersonSettings = PersonSettings()

    def of(self, method: Method) -> RegionSettings | PersonSettings:
        return getattr(self, method)
