"""The recipe of the shipped shooter model."""

from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.fit import make_task
from whodunk.grounding.model import GroundingModel
from whodunk.grounding.settings import GroundingSettings, ProtocolSettings
from whodunk.grounding.sources import Frozen, fit_inputs
from whodunk.grounding.stages import plan_study
from whodunk.grounding.targets import Truth
from whodunk.grounding.train_stage import train_variant
from whodunk.grounding.variants import VARIANTS
from whodunk.sport import Sport


def train_shipped_shooter(
    clips: StoredClips,
    truth: Truth,
    sport: Sport,
    settings: GroundingSettings,
    protocol: ProtocolSettings,
    seed: int,
) -> GroundingModel:
    """The study's model with all boxes of the training split, calibrated on its folds."""
    runs = plan_study(clips, truth, protocol, seed).runs["all_boxes"]
    task = make_task(VARIANTS["all_boxes"], runs, clips, sport, settings, seed)
    inputs = fit_inputs(clips, settings)
    model = train_variant(task, clips, inputs, Frozen.reduce(clips, inputs)).model
    assert model
    return model
