"""Settings of the tube study."""

from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from whodunk.core.settings import Settings
from whodunk.tubes.feature_settings import BestTubeFeatures, TubeFeatures
from whodunk.tubes.settings import METHODS, Method

Positive = Annotated[float, Field(gt=0, le=1e4)]


class Grid(Settings):
    """The search tries every combination of these values."""

    decay: list[Annotated[float, Field(ge=1e-6, le=1e4)]] = Field(
        [0.003, 0.01], min_length=1, description="λ, the weight of the penalty on |w|²."
    )
    bag_weight: list[Positive] = Field(
        [1.0, 4.0], min_length=1, description="β, the weight of a video's loss."
    )
    instance_weight: list[Annotated[float, Field(ge=0, le=1e4)]] = Field(
        [1.0], min_length=1, description="Gamma, the weight of the tubes' hinge loss."
    )
    margin: list[Positive] = Field([1.0], min_length=1, description="η, the hinge's margin.")
    threshold: list[Annotated[float, Field(gt=0, lt=1)]] = Field(
        [0.5], min_length=1, description="ζ, the probability above which a tube counts as positive."
    )
    keep: list[Annotated[int, Field(ge=1)]] = Field(
        [40, 100], min_length=1, description="ω, the tubes that a positive video keeps under +S."
    )


Motion = Annotated[
    float, Field(ge=0, le=50, description="For outlining what moves apart from the camera.")
]
Activation = Annotated[
    float, Field(ge=0, le=50, description="For outlining where the network responds most.")
]
Order = Annotated[float, Field(ge=0, le=20, description="For coming early among the proposals.")]


class Prior(Settings):
    """The weights of the cues in a tube's log prior of being the actor. All 0 is the paper's."""

    motion: Motion = 6.0
    activation: Activation = 6.0
    order: Order = 0.0


class PersonPrior(Prior):
    """Person tubes come most prominent first."""

    activation: Activation = 0.0
    order: Order = 2.0


NO_PRIOR = Prior(motion=0, activation=0, order=0)


class Training(Settings):
    """How PMIL is trained and searched."""

    grid: Grid = Grid()
    epochs: int = Field(30, ge=1, description="π, the passes over the training videos.")
    folds: int = Field(5, ge=1, description="The most folds, each leaving out a video a class.")
    largest_share: float = Field(
        0.5, gt=0, le=1, description="+F drops tubes that fill more of their video than this."
    )
    paper_prior: Prior = Prior()
    best_prior: PersonPrior = PersonPrior()


class PmilSettings(Settings):
    """Settings of the tube study."""

    methods: list[Method] = Field(
        list(METHODS),
        description="The proposal methods to compare. The recipes' own are always included.",
    )
    paper: TubeFeatures = TubeFeatures()
    best: BestTubeFeatures = BestTubeFeatures()
    training: Training = Training()
    ucf_url: str = Field(
        "https://www.crcv.ucf.edu/data/ucf_sports_actions.zip",
        description="Where the rule `fetch_ucf` gets UCF-Sports.",
    )
    ucf_folder: Path = Field(
        Path("data/ucf-sports"), description="Where `fetch_ucf` puts the videos and sheets."
    )


class Variant(NamedTuple):
    title: str
    recipe: str  # the section of the settings that makes its features
    filters: bool = False
    splits: bool = False
    has_prior: bool = True


TUBE_VARIANTS = {
    "pmil": Variant("PMIL", "paper"),
    "pmil-f": Variant("PMIL+F", "paper", filters=True),
    "pmil-f-s": Variant("PMIL+F+S", "paper", filters=True, splits=True),
    "no-prior": Variant("no prior", "paper", True, True, has_prior=False),
    "best": Variant("best recipe", "best"),
}
