"""The variants of the study. Each is one job, which trains all its runs together.

Only this file spells their names. The workflow, the tables and the figures follow from it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from whodunk.grounding.settings import INPUT_SETTINGS, GroundingSettings

# The kinds of run that `protocol.plan_runs` plans: which clips each sees, and which with boxes.
Runs = Literal["nothing", "labels", "draws", "draws and labels", "fewer labels", "every box"]


@dataclass(frozen=True)
class Variant:
    name: str  # of its files, and in scores/runs.csv
    title: str
    runs: Runs
    attention: bool = False
    loss: str = "frame_losses"  # a function of losses.py, by name, since that module needs torch
    changes: Mapping[str, Any] = field(default_factory=dict)  # to the `grounding` settings
    by_level: bool = False  # it has columns in Tables 1-3, and a learning curve
    baseline: bool = False  # it has a row in the table of baselines
    pretrained: bool = False  # it starts from the sport's shipped model, so no table scores it

    @property
    def has_levels(self) -> bool:
        return self.runs in ("draws", "draws and labels", "fewer labels")

    @property
    def has_repeats(self) -> bool:
        return self.runs not in ("nothing", "every box")

    def settings(self, chosen: GroundingSettings) -> GroundingSettings:
        if shared := INPUT_SETTINGS & set(self.changes):
            raise ValueError(f"All variants share `{min(shared)}`. Change it in an experiment.")
        return GroundingSettings(**chosen.model_dump() | dict(self.changes))


_ALL = [
    Variant("untrained", "Untrained start", "nothing", baseline=True),
    WEAK := Variant("weak", "Purely weak", "labels", baseline=True),
    SUPERVISED := Variant("supervised", "Supervised only", "draws", by_level=True, baseline=True),
    SEMI := Variant("semi", "Semi-supervised", "draws and labels", by_level=True, baseline=True),
    ATTENTION := Variant(
        "attention",
        "Semi-supervised with attention",
        "draws and labels",
        attention=True,
        by_level=True,
        baseline=True,
    ),
    ALL_BOXES := Variant("all_boxes", "All boxes", "every box", baseline=True),
    AMOUNTS := Variant("amounts", "With attention, on fewer clips", "fewer labels", attention=True),
    NO_BACKGROUND := Variant(
        "no_background", "Without the background term", "draws", changes={"background": False}
    ),
    FINAL := Variant("final", "Final", "every box", attention=True, pretrained=True),
]
VARIANTS = {variant.name: variant for variant in _ALL}
STUDIED = [name for name, variant in VARIANTS.items() if not variant.pretrained]
COMPARABLE = [name for name in STUDIED if VARIANTS[name].runs != "fewer labels"]
PAPER_MODELS = SUPERVISED, SEMI, ATTENTION
MODEL_NAMES = {name: variant.title for name, variant in VARIANTS.items() if variant.by_level}
# The rows of baselines.py, which no job trains.
UNLEARNT = RANDOM, LARGEST, CENTRAL = "random", "largest box", "most central box"
CEILING = "detector's ceiling"
