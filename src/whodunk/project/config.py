"""The whole configuration: one section a stage, over the presets of a recipe."""

import difflib
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import Field, ValidationError, field_validator

from whodunk.basketball.plays.settings import PlaysSettings
from whodunk.basketball.settings import AlignSettings
from whodunk.core.settings import Settings
from whodunk.demo.settings import DemoSettings
from whodunk.errors import UserError
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.features.settings import NOTHING_TO_FINETUNE, FeatureSettings
from whodunk.grounding.settings import GroundingSettings, ProtocolSettings
from whodunk.grounding.variants import CEILING, COMPARABLE, MODEL_NAMES, UNLEARNT, VARIANTS
from whodunk.io.modelfile import read_header
from whodunk.project.layers import Layers, laid_over
from whodunk.project.sports import SPORTS, SportName
from whodunk.shipped.settings import ShippedSettings
from whodunk.tubes.settings import TubeSettings
from whodunk.tubes.study_settings import PmilSettings
from whodunk.vision.detection.settings import DetectSettings

PAPER: dict[str, dict[str, Any]] = {
    "detect": {"candidates": 10},
    "features": {"backbone": "alexnet", "crop_px": [256, 256], "context": 0, "bands": 0},
    "grounding": {
        **{"finetune": True, "optimiser": "sgd", "backbone_rate": 0.001, "most_epochs": None},
        **dict.fromkeys(["prior", "attention_spread", "components"], 0),
        **dict.fromkeys(["relative", "cues", "shared", "track"], False),
    },
}
DEMO: dict[str, dict[str, Any]] = {
    "protocol": {"levels": [1, 2], "repeats": 2, "amounts": [0.8]},
    "grounding": {"burn_in_steps": 200, "steps": 200},
    "tubes": {
        "shards": 1,
        "person": {"detections": 4, "detector_height": 160},
    },
    "pmil": {
        "paper": {"frames": 1, "size": 128},
        "masked": {"frames": 4, "size": 140},
        "best": {"frames": 1, "size": 84},
    },
}
BASE = "base"  # what the comparison calls the project's own configuration
Recipe = Literal["default", "paper"]


class Experiment(Settings):
    """All that an experiment may change. Clips and draws stay, so that its results are paired."""

    recipe: Recipe = "default"
    detect: DetectSettings = DetectSettings()
    features: FeatureSettings = FeatureSettings()
    grounding: GroundingSettings = GroundingSettings()


class Config(Settings):
    data: Path | None = Field(None, description="The folder with the sheets. None runs the demo.")
    sport: SportName | None = Field(
        None,
        description="Chooses the cues, and the defaults of `detect`: the shipped detector and ball "
        "finder for basketball, and DETR for any other sport. Left empty, it [follows from the "
        "sheets](footage.md#any-sport).",
    )
    name: str = Field("", description="What tables call the data. By default, its folder's name.")
    results: Path = Field(Path("results"), description="The folder for all outputs.")
    seed: int = Field(0, ge=0, description="Seeds every draw and every training run.")
    recipe: Recipe = Field(
        "default", description="`paper` selects all of the grounding paper's choices."
    )
    model: Path | None = Field(
        None, description="A grounding model to apply to all games, in place of training any."
    )
    find_shots: bool | None = Field(
        None,
        description="[Find the shots](shots.md#as-a-project) of games without `plays`, and apply "
        "the shipped model. Left empty, it is on for a project that began with no labels.",
    )
    shard_clips: int = Field(
        64,
        ge=0,
        description="Many short games share jobs and [files](formats.md#hdf5), with up to this "
        "many clips in each. 0 gives each game its own.",
    )
    allow_copies: bool = Field(
        False,
        description="Do not look for [copies of a video](footage.md#copies-across-splits) in the "
        "other split. It is for a published split that must stay as it is.",
    )
    methods: dict[str, Path] = Field(
        {},
        description="[Methods of your own](scoring.md#in-the-tables) to add to the tables, each "
        "as its name and its file of boxes.",
    )
    experiments: dict[str, Experiment] = Field(
        {},
        description="[Other configurations](experiments.md) to compare with this one, each as its "
        "name and its changes to `recipe`, `detect`, `features` and `grounding`.",
    )
    compare: list[str] = Field(
        list(MODEL_NAMES),
        min_length=1,
        description="The variants that the experiments train and are compared by.",
    )
    plays: PlaysSettings = PlaysSettings()
    align: AlignSettings = AlignSettings()
    clips: ClipSettings = ClipSettings()
    detect: DetectSettings = DetectSettings()
    features: FeatureSettings = FeatureSettings()
    protocol: ProtocolSettings = ProtocolSettings()
    grounding: GroundingSettings = GroundingSettings()
    tubes: TubeSettings = TubeSettings()
    pmil: PmilSettings = PmilSettings()
    shipped: ShippedSettings = ShippedSettings()
    demo: DemoSettings = DemoSettings()

    @property
    def sheets_folder(self) -> Path:
        return self.data or self.results / "demo"

    def experiment(self, name: str) -> "Config":
        return self.model_copy(update={**dict(self.experiments[name]), "experiments": {}})

    def for_sport(self, sport: SportName) -> "Config":
        """With that sport, and its defaults for what was not chosen of `detect` and `features`."""
        defaults = dict(SPORTS[sport].detect)
        if self.recipe == "paper" and self.detect.training.labels:
            defaults["model"] = str(self.results / "models/detector.safetensors")
        unset = {k: v for k, v in defaults.items() if k not in self.detect.model_fields_set}
        detect = self.detect.model_copy(update=unset)
        features = self.features
        if not (SPORTS[sport].appearance or self._wants_appearance()):
            features = FeatureSettings(backbone=None)
        experiments = {
            name: _changes(self.experiment(name).for_sport(sport)) for name in self.experiments
        }
        settled = {"detect": detect, "features": features, "experiments": experiments}
        return self.model_copy(update={"sport": sport, **settled})

    def _wants_appearance(self) -> bool:
        if self.features.model_fields_set - {"int8"}:
            return True
        if self.model and self.model.is_file():
            return bool(read_header(self.model).get("dims", [0])[0])
        return self.grounding.finetune or not self.grounding.cues

    @field_validator("data", "results", "model")
    @classmethod
    def _expand_home(cls, path: Path | None) -> Path | None:
        return path and Path(os.path.expanduser(path))

    @field_validator("methods")
    @classmethod
    def _name_methods(cls, methods: dict[str, Path]) -> dict[str, Path]:
        taken = {*VARIANTS, *(v.title.lower() for v in VARIANTS.values()), *UNLEARNT, CEILING, ""}
        for name, path in methods.items():
            if name.lower() in taken:
                raise ValueError(f"the tables already use the name {name!r}, so choose another")
            if set("{}") & set(f"{name}{path}"):
                raise ValueError("Snakemake takes a brace for a wildcard, so leave it out")
        return {name: Path(os.path.expanduser(path)) for name, path in methods.items()}

    @field_validator("compare", mode="before")
    @classmethod
    def _name_variants(cls, names: Any) -> Any:
        names = [names] if isinstance(names, str) else names
        if not isinstance(names, list) or any(name not in COMPARABLE for name in names):
            raise ValueError(f"give a list of some of {', '.join(COMPARABLE)}")
        return list(dict.fromkeys(names))


def read_config(layers: Layers, demo: bool = True) -> Config:
    """A message names the layer that holds the wrong setting."""
    return load_config(layers.given(), demo, layers.named())


def load_config(
    given: Mapping[str, Any], demo: bool = True, origins: Sequence[tuple[str, Any]] = ()
) -> Config:
    """`given` overrides the recipe's presets, and with `demo` and no `data` the demo's too."""
    # A section whose lines are all commented out reads as None.
    given = {k: v for k, v in given.items() if v not in (None, "") or k not in Config.model_fields}
    try:
        own = {key: value for key, value in given.items() if key != "experiments"}
        Config.model_validate(_preset(own, demo))  # or each experiment would repeat its faults
        experiments = _laid_experiments(own, given.get("experiments", {}), demo)
        config = Config.model_validate(_preset(own, demo) | {"experiments": experiments})
    except ValidationError as error:
        lines = (_origin(fault["loc"], origins) + _explain(fault) for fault in error.errors())
        raise UserError("\n".join(lines)) from None
    for name, experiment in config.experiments.items():
        if experiment.detect.training != config.detect.training:
            raise UserError(
                f"Experiment {name} changes detect.training, but a project trains one detector. "
                "Train the other first, and give its file as detect.model."
            )
        if experiment.grounding.finetune and not experiment.features.backbone:
            raise UserError(f"Experiment {name}: {NOTHING_TO_FINETUNE}")
    return config


def _preset(given: Mapping[str, Any], demo: bool) -> dict[str, Any]:
    given = dict(given)
    presets = (PAPER, given.get("recipe") == "paper"), (DEMO, demo and "data" not in given)
    for preset, applies in presets:
        for name, values in preset.items():
            if applies and isinstance(section := given.get(name, {}), Mapping):
                given[name] = laid_over(values, section)
    return given


def _laid_experiments(own: Mapping[str, Any], experiments: Any, demo: bool) -> dict[str, Any]:
    """Each experiment's changes, laid over the project's own settings as one more layer."""
    if not isinstance(experiments, Mapping) or not all(
        isinstance(changes, Mapping | None) for changes in experiments.values()
    ):
        raise UserError(
            "Give each of `experiments` a name, and under it its changes, as in "
            "`experiments: {loose: {grounding: {prior: 4}}}`."
        )
    laid: dict[str, Any] = {}
    for key, changes in experiments.items():
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", name := str(key)):
            raise UserError(
                f"The experiment {name!r} names a folder. Use only letters, digits, - and _."
            )
        if name.lower() in [BASE, *map(str.lower, laid)]:
            raise UserError(f"The name of the experiment {name} is taken. Choose another.")
        changes = {k: v for k, v in (changes or {}).items() if v is not None}
        whole = _preset(laid_over(own, changes), demo)
        laid[name] = {k: v for k, v in whole.items() if k in (*Experiment.model_fields, *changes)}
    return laid


def _changes(config: Config) -> Experiment:
    return Experiment(**{name: getattr(config, name) for name in Experiment.model_fields})


def _origin(keys: Sequence[str | int], origins: Sequence[tuple[str, Any]]) -> str:
    for name, layer in reversed(origins):
        for key in keys:
            if isinstance(layer, Mapping):
                layer = layer.get(key, ...)
        if layer is not ...:
            return f"{name}: "
    return ""


def _explain(problem: Mapping[str, Any]) -> str:
    *parents, key = [str(part) for part in problem["loc"]]
    name = ".".join([*parents, key])
    if problem["type"] != "extra_forbidden":
        cause = problem["msg"].removeprefix("Value error, ")
        return f"Setting {name} is {problem['input']!r}: {cause}."
    section: Any = Config
    for parent in parents:
        is_named = get_origin(section) is dict
        section = get_args(section)[1] if is_named else section.model_fields[parent].annotation
    known = list(section.model_fields)
    choices = difflib.get_close_matches(key, known, n=1) or known
    return f"There is no setting {name}. Remove it, or use: {', '.join(choices)}."
