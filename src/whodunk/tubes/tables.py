"""The four tables of the tube study."""

from dataclasses import replace

import numpy as np
import pandas as pd

from whodunk.io.table import Table
from whodunk.tubes.scores import Choice, TubeResults
from whodunk.tubes.study_settings import MAIN_VARIANTS, TUBE_VARIANTS

THRESHOLDS = (0.2, 0.5)
RANDOM_TRIES = 100
BOOTSTRAP_DRAWS = 2000
PUBLISHED = {"published: PMIL+F+S": 67.0, "published: the paper's comparison": 61.2}
DEPARTURES_NOTE = (
    "The paper has no prior and no masks. A prior adds cues with hand-set weights to a tube's "
    "score. Masked features keep only a foreground, learnt from motion in the training videos."
)
PERSON_NOTE = "Person tubes rest on a detector that was trained with boxes."


def all_tables(study: TubeResults, seed: int) -> list[Table]:
    tables = [proposal_table(study), precision_table(study), msero_table(study)]
    return [*tables, comparison_table(study, seed)]


def method_title(method: str) -> str:
    return method if method in ("person", "foreground") else method.upper()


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
    ).with_best(np.s_[row, :] for row in range(len(study.actions) + 1))


def precision_table(study: TubeResults) -> Table:
    columns = {
        _heading(variant): _with_mean(study, 100 * study.precisions(variant, 0.2).iloc[0], "mAP")
        for variant in study.predictions
    }
    table = _test_table(study, columns, "Average precision at tube IoU 0.2, in percent.", 1)
    return table.with_best(np.s_[row, :] for row in range(len(table.frame)))


def msero_table(study: TubeResults) -> Table:
    def column(variant: str) -> pd.Series:
        return pd.concat(
            _with_mean(study, study.msero(variant, bounded), "mean").add_suffix(f", {scale}")
            for scale, bounded in {"probabilities": True, "raw scores": False}.items()
        )

    columns = {_heading(variant): column(variant) for variant in study.predictions}
    caption = (
        "MSERO: the squared gap between the chosen and the best-fitting tube. Lower is better."
    )
    return replace(_test_table(study, columns, caption, 3), sections=[len(study.actions) + 1])


def comparison_table(study: TubeResults, seed: int) -> Table:
    draws = study.draws(BOOTSTRAP_DRAWS, seed)
    rows = {
        TUBE_VARIANTS[variant].title: [
            *_maps(study, variant, draws),
            *_with_interval(study.accuracy(variant, draws)),
        ]
        for variant in study.predictions
    }
    sections = [len(rows)]
    for variant in MAIN_VARIANTS:
        for name, values in _baselines(study, variant, draws, seed).items():
            rows[f"{TUBE_VARIANTS[variant].title}, with {name}"] = values
        sections.append(len(rows))
    rows |= {name: [value] for name, value in PUBLISHED.items()}
    measures = [*(f"mAP@{threshold}" for threshold in THRESHOLDS), "accuracy"]
    frame = pd.DataFrame(map(pd.Series, rows.values()), pd.Index(rows, name="model"), dtype=float)
    frame.columns = pd.MultiIndex.from_product([measures, ["", "low", "high"]])
    notes = [
        "A model with another tube keeps its class scores: only its choice of tube is replaced.",
    ]
    return Table(
        frame,
        "Video-mAP and classification accuracy in percent. Low and high bound a 95% bootstrap "
        "interval over the test videos. The published figures are on the paper's UCF-Sports test "
        "set, and are not comparable with those of any other videos.",
        _about(study),
        _test_notes(study) + notes,
        decimals=1,
        sections=sections,
    ).with_best(np.s_[: sections[0], column] for column in range(0, frame.shape[1], 3))


def _baselines(
    study: TubeResults, variant: str, draws: pd.DataFrame, seed: int
) -> dict[str, list[float]]:
    random = np.random.default_rng(seed)

    def any_tube(video: str, _: np.ndarray) -> np.ndarray:
        return random.choice(study.fits(variant, video))

    def best_tube(video: str, _: np.ndarray) -> np.ndarray:
        fits = study.fits(variant, video)
        return fits[fits.max(1).argmax()]

    def likeliest_tube(video: str, _: np.ndarray) -> np.ndarray:
        return study.fits(variant, video)[study.predictions[variant].rankings[video].argmax()]

    source = "prior" if TUBE_VARIANTS[variant].has_prior else "foreground"
    choices: dict[str, Choice] = {
        "the whole frame": lambda video, _: study.overlaps[video]["frame"][0],
        "the first proposal": lambda video, _: study.fits(variant, video)[0],
        f"the {source}'s own tube": likeliest_tube,
        "the best tube (oracle)": best_tube,
    }
    tries = [_maps(study, variant, draws[:1], any_tube) for _ in range(RANDOM_TRIES)]
    rows = {name: _maps(study, variant, draws, choose) for name, choose in choices.items()}
    return {"a random tube": np.mean(tries, axis=0).tolist(), **rows}


def _maps(
    study: TubeResults, variant: str, draws: pd.DataFrame, choose: Choice | None = None
) -> list[float]:
    means = (study.precisions(variant, each, draws, choose).mean(axis=1) for each in THRESHOLDS)
    return [value for mean in means for value in _with_interval(mean)]


def _with_interval(by_draw: pd.Series) -> list[float]:
    return [100 * share for share in (by_draw[0], *by_draw[1:].quantile([0.025, 0.975]))]


def _heading(variant: str) -> tuple[str, str]:
    return TUBE_VARIANTS[variant].group, TUBE_VARIANTS[variant].name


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
    notes.append(DEPARTURES_NOTE)
    learnt = study.predictions["best"].actions
    if unlearnt := [action for action in study.actions if action not in learnt]:
        notes.append(f"No training video, so never found: {', '.join(unlearnt)}.")
    return notes + [PERSON_NOTE] * any(p.method == "person" for p in study.predictions.values())


def _absent(study: TubeResults, videos: pd.DataFrame, what: str) -> list[str]:
    absent = [action for action in study.actions if action not in set(videos.action)]
    return [f"No {what}, so n/a and left out of the mean: {', '.join(absent)}."] if absent else []
