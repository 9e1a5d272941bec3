"""Settings of the grounding study."""

import fnmatch
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from whodunk.core.settings import Settings
from whodunk.errors import UserError

INPUT_SETTINGS = {"components", "relative", "cues", "without_cues"}  # fitted once, for all variants


class ProtocolSettings(Settings):
    levels: list[PositiveInt] = Field(
        [1, 2, 3, 4, 5], min_length=1, description="Supervised clips a class, in Tables 1-3 and 5."
    )
    repeats: int = Field(5, ge=1, le=100, description="Draws of the supervised clips.")
    folds: int = Field(
        5, ge=0, le=20, description="Folds by game for the model with all boxes. 0 makes none."
    )
    amounts: list[Annotated[float, Field(gt=0, lt=1)]] = Field(
        [0.268, 0.536], description="Shares of the training clips that Table 4 tries beside all."
    )


class GroundingSettings(Settings):
    burn_in_steps: int = Field(1000, ge=0, description="Steps on the supervised clips alone.")
    steps: int = Field(30_000, ge=0, description="Steps on all training clips after that.")
    most_epochs: int | None = Field(
        121, ge=1, description="Cuts `steps` short on little data. The paper's steps make 121."
    )
    batch_clips: int = Field(3, ge=1, le=256, description="Clips a step.")
    optimiser: Literal["adam", "sgd"] = Field("adam", description="`sgd` has momentum 0.9.")
    rate: float = Field(0.001, gt=0, description="The learning rate.")
    background: bool = Field(True, description="The background term. Table 5 always lacks it.")
    prior: float = Field(
        40.0, ge=0, description="Pull of the weights towards their start. More clips outweigh it."
    )
    attention_spread: float = Field(
        5.0, ge=0, description="Reward for attention's entropy, which stops it collapsing."
    )
    components: int = Field(
        128, ge=0, description="Principal components kept of each feature. 0 keeps it whole."
    )
    relative: bool = Field(True, description="Describe a candidate relative to its frame's others.")
    cues: bool = Field(True, description="Add the sport's cues: build, jump, ball and rim.")
    without_cues: list[str] = Field(
        [], description="Names of cues to leave out. In one such as `ball_*`, `*` is any letters."
    )
    shared: bool = Field(True, description="Add one actor score that all actions share.")
    track: bool = Field(
        True,
        description="The actor is one person through a clip. The paper chooses anew in each frame.",
    )
    finetune: bool = Field(False, description="Train the backbone too, a run at a time. For a GPU.")
    backbone_rate: float = Field(1e-5, gt=0, description="The backbone's rate when it is trained.")

    def kept_cues(self, cues: Sequence[str]) -> list[str]:
        for pattern in self.without_cues:
            if not fnmatch.filter(cues, pattern):
                raise UserError(
                    f"grounding.without_cues names {pattern}, which is no cue. "
                    f"The cues are: {', '.join(cues)}."
                )
        return [c for c in cues if not any(fnmatch.fnmatch(c, p) for p in self.without_cues)]
