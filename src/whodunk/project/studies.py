"""Where the files of each experiment lie, so that experiments share the stages they agree on."""

import json

from whodunk.core.provenance import digest
from whodunk.project.config import BASE, Config

# The slow stages, with the sections that decide their files. Clips are the same in all.
STAGES = {
    "detections": ["detect"],
    "candidates": ["detect"],
    "embeddings": ["detect", "features"],
    "features": ["detect", "features"],
}


class Studies:
    """A study is a folder in the results with a configuration. The project's own is "".

    A stage's folder is named after its settings, so no file is made again when an experiment is
    added, renamed or removed.
    """

    def __init__(self, config: Config) -> None:
        self.named = {BASE: ""} | {name: f"experiments/{name}/" for name in config.experiments}
        self.configs = {"": config}
        for name in config.experiments:
            self.configs[self.named[name]] = chosen = config.experiment(name)
            for stage in STAGES:
                self.configs.setdefault(self._folder(chosen, stage), chosen)

    def stage(self, study: str, stage: str) -> str:
        """The folder, in the results, of the files that a study uses of a stage."""
        return self._folder(self.configs[study], stage) + stage

    def _folder(self, config: Config, stage: str) -> str:
        ours, base = (_settings(each, stage) for each in (config, self.configs[""]))
        return "" if ours == base else f"experiments/_{digest(ours)[:8]}/"


def _settings(config: Config, stage: str) -> str:
    return json.dumps(config.model_dump(mode="json", include=set(STAGES[stage])), sort_keys=True)
