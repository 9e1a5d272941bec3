"""Settings of tube proposals."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from whodunk.detect.settings import DETR
from whodunk.settings import Settings

Method = Literal["hvc", "atm", "adt", "person"]
METHODS: tuple[Method, ...] = get_args(Method)

MaxTubes = Annotated[int, Field(ge=1, le=5000, description="The most tubes kept for a video.")]
SizePx = Annotated[
    int, Field(ge=64, le=1024, description="Frames are scaled to this longer side, in pixels.")
]
FrameStep = Annotated[
    int, Field(ge=1, description="Every nth frame is looked at; boxes between are interpolated.")
]
MaxFrames = Annotated[
    int, Field(ge=2, le=512, description="The most frames looked at; long videos get wider steps.")
]
Margin = Annotated[
    float, Field(ge=0, le=1, description="Room around a box, as a share of its mean side.")
]


class MethodSettings(Settings):
    """What every method is given."""

    max_tubes: MaxTubes = 400
    size_px: SizePx = 192
    frame_step: FrameStep = 2
    max_frames: MaxFrames = 128
    margin: Margin = 0.12


class AdtSettings(MethodSettings):
    max_tubes: MaxTubes = 2000
    size_px: SizePx = 256


class PersonSettings(MethodSettings):
    max_tubes: MaxTubes = 20
    margin: Margin = 0.08
    model: str = Field(DETR, min_length=1, description="The person detector: a hub name or folder.")
    detector_height: int = Field(
        320, ge=64, le=2160, description="Frames are scaled to this many lines for the detector."
    )
    detections: int = Field(
        10, ge=2, description="The detector sees this many frames, and more in a long video."
    )


class TubeSettings(Settings):
    """Settings of tube proposals."""

    shards: int = Field(
        8, ge=1, le=10_000, description="Jobs a method. A new video reruns the one it falls in."
    )
    hvc: MethodSettings = MethodSettings()
    atm: MethodSettings = MethodSettings()
    adt: AdtSettings = AdtSettings()
    person: PersonSettings = PersonSettings()

    def of(self, method: Method) -> MethodSettings:
        return getattr(self, method)
