"""The whole configuration: one section a stage, over the presets of a recipe."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError

from whodunk.align.settings import AlignSettings
from whodunk.demo.settings import DemoSettings
from whodunk.detect.settings import DetectSettings
from whodunk.errors import UserError
from whodunk.plays.settings import PlaysSettings
from whodunk.pmil.settings import PmilSettings
from whodunk.settings import Settings
from whodunk.tubes.settings import TubeSettings


class Config(Settings):
    data: Path | None = Field(None, description="The folder with the sheets. None runs the demo.")
    results: Path = Field(Path("results"), description="The folder for all outputs.")
    seed: int = Field(0, ge=0, description="Seeds every draw and every training run.")
    recipe: Literal["default", "paper"] = Field(
        "default", description="`paper` selects all of the grounding paper's choices."
    )
    plays: PlaysSettings = PlaysSettings()
    align: AlignSettings = AlignSettings()
    detect: DetectSettings = DetectSettings()
    tubes: TubeSettings = TubeSettings()
    pmil: PmilSettings = PmilSettings()
    demo: DemoSettings = DemoSettings()


def load_config(given: Mapping[str, Any]) -> Config:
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
