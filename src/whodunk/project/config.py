"""The whole configuration: one section a stage, over the presets of a recipe."""

import difflib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import Field, ValidationError, field_validator

from whodunk.basketball.plays.settings import PlaysSettings
from whodunk.basketball.settings import AlignSettings
from whodunk.core.settings import Settings
from whodunk.demo.settings import DemoSettings
from whodunk.errors import UserError
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.features.settings import FeatureSettings
from whodunk.grounding.settings import GroundingSettings, ProtocolSettings
from whodunk.tubes.settings import TubeSettings
from whodunk.tubes.study_settings import PmilSettings
from whodunk.vision.detection.settings import DETR, SHIPPED, DetectSettings

Sport = Literal["basketball", "generic"]
CONFIG_FILE = Path("config.yaml")  # of the folder in which whodunk runs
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
    "pmil": {"paper": {"frames": 1, "size": 128}, "best": {"frames": 1, "size": 84}},
}
_YAML_RULES = (
    "Write each setting once as `name: value`, indent a section's lines alike, "
    "and put odd text in single quotes."
)


class Config(Settings):
    data: Path | None = Field(None, description="The folder with the sheets. None runs the demo.")
    sport: Sport | None = Field(
        None,
        description="Chooses the detector, unless `detect.model` does: the shipped one for "
        "basketball, and DETR for any other sport. Left empty, it [follows from the "
        "sheets](footage.md#any-sport).",
    )
    name: str = Field("", description="What tables call the data. By default, its folder's name.")
    results: Path = Field(Path("results"), description="The folder for all outputs.")
    seed: int = Field(0, ge=0, description="Seeds every draw and every training run.")
    recipe: Literal["default", "paper"] = Field(
        "default", description="`paper` selects all of the grounding paper's choices."
    )
    model: Path | None = Field(
        None, description="A grounding model to apply to all games, in place of training any."
    )
    allow_copies: bool = Field(
        False,
        description="Do not look for [copies of a video](footage.md#copies-across-splits) in the "
        "other split. It is for a published split that must stay as it is.",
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
    demo: DemoSettings = DemoSettings()

    @property
    def sheets_folder(self) -> Path:
        return self.data or self.results / "demo"

    def for_sport(self, sport: Sport) -> "Config":
        """With that sport, and a detector that fits it and the recipe unless one was chosen."""
        if "model" in self.detect.model_fields_set:
            model = self.detect.model
        elif self.recipe == "paper" and self.detect.training.labels:
            model = str(self.results / "models/detector.safetensors")
        else:
            model = SHIPPED if sport == "basketball" else DETR
        detect = self.detect.model_copy(update={"model": model})
        return self.model_copy(update={"sport": sport, "detect": detect})

    @field_validator("data", "results", "model")
    @classmethod
    def _expand_home(cls, path: Path | None) -> Path | None:
        return path and Path(os.path.expanduser(path))


def read_config(path: str | Path | None = None) -> Config:
    """The settings of a file. Without one, those of this folder's config.yaml, or the defaults."""
    given = read_given(path)
    try:
        return load_config(given)
    except UserError as error:
        lines = (f"{path or CONFIG_FILE}: {line}" for line in str(error).splitlines())
        raise UserError("\n".join(lines)) from None


def read_given(path: str | Path | None = None) -> dict[str, Any]:
    """What a config file says, before defaults and checks."""
    if path is None and not CONFIG_FILE.exists():
        return {}
    path = Path(path or CONFIG_FILE)
    try:
        given = yaml.load(path.read_text(encoding="utf-8-sig").expandtabs(), _OnceLoader)
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}). Check its name.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{path}, line {line}: {error.problem}. {_YAML_RULES}") from None
    except (yaml.YAMLError, ValueError) as error:  # a control character, or a date like 2024-13-1
        raise UserError(f"{path}: {str(error).splitlines()[0]}. {_YAML_RULES}") from None
    if not isinstance(given, dict | None):
        raise UserError(f"{path} holds no settings. {_YAML_RULES}")
    return given or {}


class _OnceLoader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys, which would silently drop a whole section."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        lines: dict[str, int] = {}
        for key, _ in node.value:
            if (name := str(key.value)) in lines:
                problem = f"`{name}` is already set on line {lines[name]}"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            lines[name] = key.start_mark.line + 1
        return super().construct_mapping(node, deep)


def load_config(given: Mapping[str, Any]) -> Config:
    """`given` overrides the recipe's presets. The demo's apply only where there is no `data`."""
    # A section whose lines are all commented out reads as None.
    given = {k: v for k, v in given.items() if v not in (None, "") or k not in Config.model_fields}
    for preset, applies in ((PAPER, given.get("recipe") == "paper"), (DEMO, "data" not in given)):
        for name, values in preset.items():
            if applies and isinstance(section := given.get(name, {}), Mapping):
                given[name] = {**values, **section}
    try:
        return Config.model_validate(given)
    except ValidationError as error:
        raise UserError("\n".join(map(_explain, error.errors()))) from None


def _explain(problem: Mapping[str, Any]) -> str:
    *parents, key = [str(part) for part in problem["loc"]]
    name = ".".join([*parents, key])
    if problem["type"] != "extra_forbidden":
        return f"Setting {name} is {problem['input']!r}: {problem['msg']}."
    section: Any = Config
    for parent in parents:
        section = section.model_fields[parent].annotation
    known = list(section.model_fields)
    choices = difflib.get_close_matches(key, known, n=1) or known
    return f"There is no setting {name}. Remove it, or use: {', '.join(choices)}."
