"""How often the box is on the actor, leaving out one game at a time.

Usage: python benchmarks/shooter.py RESULTS
That is the results folder of a finished run.
"""

import sys
from pathlib import Path

import numpy as np

from whodunk.grounding.baselines import baseline_hits
from whodunk.grounding.fit import fit, make_task
from whodunk.grounding.predict import predict
from whodunk.grounding.settings import GroundingSettings, ProtocolSettings
from whodunk.grounding.sources import Frozen, fit_inputs
from whodunk.grounding.stages import load_study, plan_study
from whodunk.grounding.variants import MODEL_NAMES

ABLATION = {
    "without cues": {"cues": False},
    "without relative features": {"relative": False},
    "without the shared score": {"shared": False},
    "without the track": {"track": False},
    "without any of the four": {"cues": False, "relative": False, "shared": False, "track": False},
}


class LeaveOneGameOut:
    def __init__(self, results: Path) -> None:
        features = sorted(results.glob("features/*.h5"))
        truth = [results / "truth" / path.name for path in features]
        self.clips, self.truth = load_study(features, truth)

    def hits(self, variant: str = "final", **changes: object) -> dict[str, np.ndarray]:
        """[clips, T] for each measure, averaged over the repeats with one boxed clip a class."""
        clips, truth, settings = self.clips, self.truth, GroundingSettings(**changes)
        links, hits = clips.array("links"), np.zeros((3, *truth.visible.shape))
        for game in clips.table.game.unique():
            clips.training = (clips.table.game != game).to_numpy()
            runs = plan_study(clips, truth, ProtocolSettings(levels=[1]), 0).runs[variant]
            inputs = fit_inputs(clips, settings)
            task = make_task(variant, runs, clips, settings, 0)
            for gains in fit(task, clips, inputs, Frozen(clips, inputs))[1].gains:
                made = predict(gains, clips.actions, clips.mask, links, settings.track)
                named = made.free_action == clips.actions[:, None]
                right = np.array([truth.hits(made.given), truth.hits(made.free), named])
                hits[:, ~clips.training] += right[:, ~clips.training] / len(runs)
        return dict(zip(("given", "box", "action"), hits, strict=True))

    def show(self, name: str, hits: np.ndarray) -> None:
        """With a 95% bootstrap interval over plays, whose frames are not independent."""
        right, frames = (hits * self.truth.visible).sum(1), self.truth.visible.sum(1)
        plays = np.flatnonzero(frames)
        drawn = np.random.default_rng(0).choice(plays, (10_000, len(plays)))
        low, high = np.quantile(right[drawn].sum(1) / frames[drawn].sum(1), [0.025, 0.975])
        print(f"| {name} | {right.sum() / frames.sum():.2f} | {low:.2f}-{high:.2f} |", flush=True)


def main(results: str) -> None:
    study = LeaveOneGameOut(Path(results))
    print(f"{study.truth.visible.any(1).sum()} plays, {study.truth.visible.sum()} frames")
    for name, hits in baseline_hits(study.clips, study.truth).items():
        study.show(name, hits)
    default = study.hits()
    study.show("default recipe", default["given"])
    study.show("its box with no label given", default["box"])
    study.show("its action with no label given", default["action"])
    for name, changes in ABLATION.items():
        study.show(name, study.hits(**changes)["given"])
    for variant, name in MODEL_NAMES.items():
        study.show(f"{name}, one boxed clip a class", study.hits(variant)["given"])
    study.show("purely weak", study.hits("weak")["given"])


if __name__ == "__main__":
    main(*sys.argv[1:])
