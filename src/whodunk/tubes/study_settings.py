"""Settings of the tube study."""

from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from whodunk.core.settings import Settings
from whodunk.tubes.feature_settings import BestTubeFeatures, MaskedFeatures, TubeFeatures
from whodunk.tubes.settings import METHODS, Method

Positive = Annotated[float, Field(gt=0, le=1e4)]
Decays = Annotated[
    list[Annotated[float, Field(ge=1e-6, le=1e4)]],
    Field(min_length=1, description="λ, the weight of the penalty on |w|²."),
]
BagWeights = Annotated[
    list[Positive], Field(min_length=1, description="β, the weight of a video's loss.")
]
Keeps = Annotated[
    list[Annotated[int, Field(ge=1)]],
    Field(min_length=1, description="ω, the tubes that a positive video keeps under +S."),
]


class Grid(Settings):
    """The search tries every combination of these values."""

    decay: Decays = Field([0.003, 0.01])
    bag_weight: BagWeights = Field([1.0, 4.0])
    instance_weight: list[Annotated[float, Field(ge=0, le=1e4)]] = Field(
        [1.0], min_length=1, description="Gamma, the weight of the tubes' hinge loss."
    )
    margin: list[Positive] = Field([1.0], min_length=1, description="η, the hinge's margin.")
    threshold: list[Annotated[float, Field(gt=0, lt=1)]] = Field(
        [0.5], min_length=1, description="ζ, the probability above which a tube counts as positive."
    )
    keep: Keeps = Field([40, 100])


class MaskedGrid(Grid):
    """For masked features: one point, since a search on a few dozen videos is largely chance."""

    decay: Decays = Field([0.01])
    bag_weight: BagWeights = Field([4.0])
    keep: Keeps = Field([400])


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
    masked_grid: MaskedGrid = MaskedGrid()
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
    masked: MaskedFeatures = MaskedFeatures()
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
    group: str  # says where it departs from the paper
    name: str
    recipe: str  # makes its tubes and features
    filters: bool = False
    splits: bool = False
    has_prior: bool = False

    @property
    def title(self) -> str:
        return f"{self.group}: {self.name}"


def _learners(files: str, group: str, recipe: str, has_prior: bool = False) -> dict[str, Variant]:
    """The paper's three, by the names of their `files`."""
    learners = [("PMIL", False, False), ("PMIL+F", True, False), ("PMIL+F+S", True, True)]
    return {
        file: Variant(group, name, recipe, filters, splits, has_prior)
        for file, (name, filters, splits) in zip(files.split(), learners, strict=True)
    }


TUBE_VARIANTS = {
    **_learners("no-prior-pmil no-prior-pmil-f no-prior", "no prior, paper's features", "paper"),
    **_learners("pmil pmil-f pmil-f-s", "hand-set prior, paper's features", "paper", True),
    **_learners("masked masked-f masked-f-s", "no prior, masked features", "masked"),
    "no-detector": Variant("best recipe", "no detector", "foreground"),
    "best": Variant("best recipe", "person detector", "best", has_prior=True),
}
# The fullest model of each kind, which the baselines and figures go with.
MAIN_VARIANTS = ("pmil-f-s", "masked-f-s", "no-detector", "best")
