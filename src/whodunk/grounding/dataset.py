"""A study's stored features as a torch Dataset, for models of your own."""

from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.utils.data import Dataset

from whodunk.core.boxes import CORNERS
from whodunk.errors import UserError
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.predict import chosen_boxes
from whodunk.grounding.protocol import Plan
from whodunk.grounding.targets import UNKNOWN
from whodunk.grounding.variants import ALL_BOXES, SUPERVISED

FEATURES = ("appearance", "scene", "cues", "boxes")


class ClipDataset(Dataset[dict[str, Tensor]]):
    """The clips of one split, read from disk as they are asked for.

    `results` is the folder of the project's results, or of an experiment's. An item has `cues`
    [T, K, cues], `appearance` [T, K, D], `scene` [T, D'], `boxes` [T, K, 4], `mask` [T, K],
    `action`, which indexes `classes`, and `target` [T], the actor's slot.

    `target` is -1 where no candidate is the actor, and -2 where the protocol withholds the box.
    It gives those of the draw `repeat` at `level`, or with `level=None` all of the training split.
    """

    def __init__(
        self, results: str | Path, split: str, level: int | None = 0, repeat: int = 0
    ) -> None:
        path = Path(results, "grounding/plan.json")
        if not path.is_file() or not (plan := Plan.load(path)).features:
            raise UserError(f"{results} has no study yet. Make it with `whodunk run {path}`.")
        if split not in ("train", "test"):
            raise UserError(f"There is no split {split!r}. Give train or test.")
        self.stored = StoredClips([path.parent / name for name in plan.features])
        self.classes, self.cues = self.stored.classes, self.stored.cues
        self.clips: pd.DataFrame = self.stored.table[self.stored.table.split == split]
        self.targets = _known_targets(plan, level, repeat)
        self._run = {"level": level, "repeat": repeat} if level else {}

    def __len__(self) -> int:
        return len(self.clips)

    def __getitem__(self, index: int) -> dict[str, Tensor]:
        clip = int(self.clips.index[index])
        *arrays, mask = map(torch.from_numpy, self.stored.one(clip, *FEATURES, "mask"))
        return {name: array.float() for name, array in zip(FEATURES, arrays, strict=True)} | {
            "mask": mask,
            "action": torch.tensor(self.stored.actions[clip]),
            "target": torch.tensor(self.targets.get(clip, [UNKNOWN] * len(mask))),
        }

    def as_boxes(self, chosen: Tensor | np.ndarray) -> pd.DataFrame:
        """Rows for `whodunk score`, from a slot for each frame [clips, T], or -1 for nobody."""
        slots, clips = torch.as_tensor(chosen).cpu().numpy(), self.clips.index.to_numpy()
        present = np.take_along_axis(self.stored.mask[clips], slots[..., None], -1)[..., 0]
        boxes = chosen_boxes(self.stored.boxes[clips], np.where(present, slots, -1))
        rows = self.clips.loc[clips.repeat(boxes.shape[1]), ["video", "time_s"]]
        rows = rows.rename(columns={"time_s": "event_s"}).reset_index(drop=True)
        rows["time_s"] = self.stored.array("times_s")[clips].ravel()
        rows[CORNERS] = boxes.reshape(-1, 4)
        return rows.assign(**self._run)


def _known_targets(plan: Plan, level: int | None, repeat: int) -> dict[int, list[int]]:
    if level is None:
        return plan.runs[ALL_BOXES.name][-1].targets
    draws = {(run.level, run.repeat): run.targets for run in plan.runs[SUPERVISED.name]}
    if level and (level, repeat) not in draws:
        raise UserError(f"The study has no level {level} in repeat {repeat}. See its draws.csv.")
    return draws.get((level, repeat), {})
