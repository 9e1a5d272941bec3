"""The variants of the study. Each is one job, which trains all its runs together."""

from dataclasses import dataclass
from typing import Literal

# Which runs of `protocol.plan_runs` a variant trains.
Runs = Literal["untrained", "weak", "supervised", "semi", "amounts", "all_boxes"]


@dataclass(frozen=True)
class Variant:
    title: str
    runs: Runs
    attention: bool = False
    background: bool = True
    by_level: bool = False  # it has columns in Tables 1-3, and a learning curve
    baseline: bool = False  # it has a row in the table of baselines
    pretrained: bool = False  # it starts from the sport's shipped model, so no table scores it


VARIANTS = {
    "untrained": Variant("Untrained start", "untrained", baseline=True),
    "weak": Variant("Purely weak", "weak", baseline=True),
    "supervised": Variant("Supervised only", "supervised", by_level=True, baseline=True),
    "semi": Variant("Semi-supervised", "semi", by_level=True, baseline=True),
    "attention": Variant(
        "Semi-supervised with attention", "semi", attention=True, by_level=True, baseline=True
    ),
    "all_boxes": Variant("All boxes", "all_boxes", baseline=True),
    "amounts": Variant("With attention, on fewer clips", "amounts", attention=True),
    "no_background": Variant("Without the background term", "supervised", background=False),
    "final": Variant("Final", "all_boxes", attention=True, pretrained=True),
}
STUDIED = [name for name, variant in VARIANTS.items() if not variant.pretrained]
MODEL_NAMES = {name: variant.title for name, variant in VARIANTS.items() if variant.by_level}
