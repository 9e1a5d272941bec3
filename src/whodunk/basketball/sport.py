"""Basketball, as the pipeline sees it."""

from pathlib import Path

from whodunk.basketball.classes import SHOTS
from whodunk.basketball.cues import SHOT_CUES
from whodunk.sport import Sport
from whodunk.vision.cues import CUES

BASKETBALL = Sport(
    name="basketball",
    actions=SHOTS,
    detect={},
    cues=CUES | SHOT_CUES,
    start={"ball_raised": 1.0},  # whoever has the ball at his hands at the release
    appearance=False,
    model=Path(__file__).with_name("shooter.safetensors"),
)
