"""How each recipe of the tube study finds and describes its tubes."""

from typing import Literal

from pydantic import Field

from whodunk.core.settings import Settings
from whodunk.tubes.settings import Method

_METHOD = "The proposal method."
_BACKBONE = "The network, by hub name or local path, as in `features.backbone`."
_CROPS = "Run the network on each tube's crops. Otherwise all tubes share one pass over a frame."
_FRAMES = "Frames sampled evenly from each tube (crops) or video (shared). None takes them all."
_SIZE = "The side of a crop, or the shorter side of a shared frame, in pixels."
_CONTEXT = "Widens each box by this share of its longer side, on every edge."
_SCENE = "Appends the feature of the whole frame to each tube's, to help name the action."


class TubeFeatures(Settings):
    """The paper's proposals and network. `crops: true, frames: null, size: 224` is exact."""

    method: Method = Field("atm", description=_METHOD)
    backbone: str = Field("timm/vgg16.tv_in1k", description=_BACKBONE)
    crops: bool = Field(False, description=_CROPS)
    frames: int | None = Field(4, ge=1, description=_FRAMES)
    size: int = Field(288, ge=64, le=1080, description=_SIZE)
    context: float = Field(0.0, ge=0, le=2, description=_CONTEXT)
    scene: bool = Field(False, description=_SCENE)


class BestTubeFeatures(TubeFeatures):
    """Detected people, described by DINOv2."""

    method: Method = Field("person", description=_METHOD)
    backbone: str = Field("facebook/dinov2-small", description=_BACKBONE)
    crops: bool = Field(True, description=_CROPS)
    frames: int | None = Field(3, ge=1, description=_FRAMES)
    size: int = Field(140, ge=64, le=1080, description=_SIZE)
    context: float = Field(0.1, ge=0, le=2, description=_CONTEXT)
    scene: bool = Field(True, description=_SCENE)


class MaskedFeatures(Settings):
    """DINOv2's map of a few frames, masked by a foreground that is learnt from motion."""

    method: Method | Literal["foreground"] = Field("adt", description=_METHOD)
    backbone: str = Field("facebook/dinov2-small", description=_BACKBONE)
    frames: int = Field(
        8, ge=1, le=256, description="Frames sampled evenly from a video; more from a long one."
    )
    size: int = Field(224, ge=64, le=1080, description="The shorter side of a frame, in pixels.")
