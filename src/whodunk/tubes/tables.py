"""The four tables of the tube study."""

import numpy as np
import pandas as pd

from whodunk.io.table import Table
from whodunk.tubes.scores import Choice, TubeResults
from whodunk.tubes.study_settings import TUBE_VARIANTS

THRESHOLDS = (0.2, 0.5)
RANDOM_DRAWS = 100
PUBLISHED = {"published: PMIL+F+S": 67.0, "published: the paper's comparison": 61.2}
PRIOR_NOTE = (
    "Unlike the paper's, these models have a prior on tubes, from motion and saliency. "
    "The one called no prior is PMIL+F+S without it."
)
PERSON_NOTE = "Person tubes rest on a detector that was trained with boxes."


def all_tables(study: TubeResults, seed: int) -> list[Table]:
    tables = [proposal_table(study), precision_table(study), msero_table(study)]
    return [*tables, comparison_table(study, seed)]


def method_title(method: str) -> str:
    return method if method == "person" else method.upper()


def proposal_table(study: TubeResults) -> Table:
    columns = {}
    for method in study.methods:
        by_action = study.best_overlaps(method).groupby(level=0).mean()
        counts = [len(arrays[method]) for arrays in study.overlaps.values()]
        sizes = {"mean tubes a video": round(np.mean(counts)), "most tubes a video": max(counts)}
        column = _with_mean(study, by_action, "mean IoU").to_dict() | sizes
        columns[method_title(method)] = pd.Series(column, dtype=object)
    notes = _absent(study, study.boxed, "video with boxes")
    return Table(
        pd.DataFrame(columns).rename_axis("action"),
        "IoU of the best proposal with each true tube, by action and method.",
        {"data": study.data, "videos with boxes": len(study.boxed), "videos": len(study.videos)},
        notes + [PERSON_NOTE] * ("person" in study.methods),
    )


def precision_table(study: TubeResults) -> Table:
    columns = {
        TUBE_VARIANTS[variant].title: _with_mean(
            study, 100 * study.precisions(variant, [0.2])[0.2], "mAP"
        )
        for variant in study.predictions
    }
    return _test_table(study, columns, "Average precision at tube IoU 0.2, in percent.", 1)


def msero_table(study: TubeResults) -> Table:
    columns = {
        (scale, TUBE_VARIANTS[variant].title): _with_mean(
            study, study.msero(variant, bounded), "mean"
        )
        for scale, bounded in {"probabilities": True, "raw scores": False}.items()
        for variant in study.predictions
    }
    caption = (
        "MSERO: the squared gap between the chosen and the best-fitting tube. Lower is better."
    )
    return _test_table(study, columns, caption, 3)


def comparison_table(study: TubeResults, seed: int) -> Table:
    random = np.random.default_rng(seed)
    rows = {
        TUBE_VARIANTS[variant].title: [*_map(study, variant), 100 * study.accuracy(variant)]
        for variant in study.predictions
    }
    for variant in ("pmil-f-s", "best"):
        for name, values in _baselines(study, variant, random).items():
            rows[f"{TUBE_VARIANTS[variant].title} with {name}"] = [*values, np.nan]
    rows |= {name: [value, np.nan, np.nan] for name, value in PUBLISHED.items()}
    columns = [*(f"mAP@{threshold}" for threshold in THRESHOLDS), "accuracy"]
    notes = [
        "A model with another tube keeps its class scores: only its choice of tube is replaced.",
        "The published figures are on the paper's UCF-Sports test set, and are not comparable with "
        "those of any other videos.",
    ]
    return Table(
        pd.DataFrame.from_dict(rows, "index", float, columns).rename_axis("model"),
        "Video-mAP and classification accuracy in percent, with baselines and published results.",
        _about(study),
        _test_notes(study) + notes,
        decimals=1,
    )


def _baselines(
    study: TubeResults, variant: str, random: np.random.Generator
) -> dict[str, np.ndarray]:
    def any_tube(video: str, _: np.ndarray) -> np.ndarray:
        return random.choice(study.fits(variant, video))

    def best_tube(video: str, _: np.ndarray) -> np.ndarray:
        fits = study.fits(variant, video)
        return fits[fits.max(1).argmax()]

    def likeliest_tube(video: str, _: np.ndarray) -> np.ndarray:
        return study.fits(variant, video)[study.predictions[variant].log_priors[video].argmax()]

    draws = [_map(study, variant, any_tube) for _ in range(RANDOM_DRAWS)]
    return {
        "a random tube": np.mean(draws, axis=0),
        "the whole frame": _map(study, variant, lambda video, _: study.overlaps[video]["frame"][0]),
        "the first proposal": _map(study, variant, lambda video, _: study.fits(variant, video)[0]),
        "the prior's own tube": _map(study, variant, likeliest_tube),
        "the best tube (oracle)": _map(study, variant, best_tube),
    }


def _map(study: TubeResults, variant: str, choose: Choice | None = None) -> np.ndarray:
    return 100 * study.precisions(variant, THRESHOLDS, choose).mean().to_numpy()


def _with_mean(study: TubeResults, by_action: pd.Series, name: str) -> pd.Series:
    return pd.concat([by_action.reindex(study.actions), pd.Series({name: by_action.mean()})])


def _test_table(study: TubeResults, columns: dict, caption: str, decimals: int) -> Table:
    frame = pd.DataFrame(columns).rename_axis("action")
    return Table(frame, caption, _about(study), _test_notes(study), decimals)


def _about(study: TubeResults) -> dict[str, object]:
    return {
        "data": study.data,
        "training videos": len(study.videos) - len(study.tested),
        "test videos": len(study.tested),
        "test videos with boxes": len(study.scored),
    }


def _test_notes(study: TubeResults) -> list[str]:
    notes = _absent(study, study.scored, "test video with boxes")
    notes += [PRIOR_NOTE] * any(study.predictions["pmil"].about["prior"].values())
    learnt = study.predictions["best"].actions
    if unlearnt := [action for action in study.actions if action not in learnt]:
        notes.append(f"No training video, so never found: {', '.join(unlearnt)}.")
    return notes + [PERSON_NOTE] * any(p.method == "person" for p in study.predictions.values())


def _absent(study: TubeResults, videos: pd.DataFrame, what: str) -> list[str]:
    absent = [action for action in study.actions if action not in set(videos.action)]
    return [f"No {what}, so n/a and left out of the mean: {', '.join(absent)}."] if absent else []
