"""What the pipeline needs to know of a sport. `basketball/sport.py` is the other one."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from whodunk.vision.cues import CUES, Cue
from whodunk.vision.detection.settings import DETR


@dataclass(frozen=True)
class Sport:
    name: str
    actions: tuple[str, ...]  # its built-in classes, spelt and ordered as tables show them
    detect: Mapping[str, Any]  # its defaults for the settings of `detect`
    cues: Mapping[str, Cue]
    start: Mapping[str, float]  # the weights of cues in the actor's score before any training
    appearance: bool  # whether a backbone's embeddings add anything to its cues
    model: Path | None = None  # a trained model, from which a project's final model starts


GENERIC = Sport(
    name="generic",
    actions=(),
    detect={"model": DETR, "ball": False, "rate_hz": 5},  # DETR takes a second a frame on a core
    cues=CUES,
    start={"confidence": 0.15, "stretched": 0.3},
    appearance=True,
)
