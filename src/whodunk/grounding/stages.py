"""The stages before and after training, from files to files. Imports no torch."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from whodunk.core.boxes import CORNERS, iou
from whodunk.errors import UserError
from whodunk.grounding.confidence import confidence, evidence
from whodunk.grounding.features.stored import StoredClips
from whodunk.grounding.predict import candidate_scores, predict, voted_boxes
from whodunk.grounding.protocol import Plan, plan_runs
from whodunk.grounding.settings import ProtocolSettings
from whodunk.grounding.shirts import Kits, clip_scores, load_shirts
from whodunk.grounding.targets import Truth
from whodunk.io import store


def plan_study(clips: StoredClips, truth: Truth, settings: ProtocolSettings, seed: int) -> Plan:
    if not clips.mask[clips.training].any():
        raise UserError(
            "No clip of the training split has a candidate, so there is nothing to learn from. "
            "Set `split` to train for some games in videos.csv, and see events.csv in the results "
            "for why plays were dropped."
        )
    actions = clips.table.action.to_numpy()
    boxed = truth.visible.sum(1) > 0
    games = clips.table.game.to_numpy()
    return plan_runs(actions, clips.training, boxed, truth.targets, games, settings, seed)


def predict_actors(clips: StoredClips, scores_path: str | Path) -> dict[str, np.ndarray]:
    """What `_predict_run` gives and `attention`, with a leading axis of runs, and `curves`."""
    with store.read(scores_path, "gains") as trained:
        track = store.settings_of(trained).get("track", False)
        runs = [_predict_run(clips, log_odds, track) for log_odds in trained["gains"]]
        made = {name: np.array([run[name] for run in runs]) for run in runs[:1] for name in run}
        return made | {name: trained[name][()] for name in ("attention", "curves")}


def _predict_run(clips: StoredClips, log_odds: np.ndarray, track: bool) -> dict[str, np.ndarray]:
    """The fields of `Prediction`, and the boxes that users get with and without the label."""
    likeliest = candidate_scores(log_odds, clips.mask, track).max(-1, keepdims=True)
    people = clips.mask, clips.boxes, track
    return vars(predict(log_odds, clips.actions, clips.mask, track)) | {
        "given_boxes": voted_boxes(log_odds, clips.actions, *people),
        "free_boxes": voted_boxes(likeliest, 0 * clips.actions, *people),
    }


def write_predictions(path: str | Path, predictions: dict[str, np.ndarray]) -> None:
    with store.create(path, "predictions", {}) as file:
        file.update(predictions)


def read_predictions(path: str | Path) -> dict[str, np.ndarray]:
    with store.read(path, "predictions") as file:
        return {name: data[()] for name, data in file.items()}


def list_actors(
    clips: StoredClips,
    truth: Truth,
    scores_path: str | Path,
    shirt_files: Sequence[str | Path] = (),
) -> pd.DataFrame:
    """A row for each frame of each clip, from the last run of a variant."""
    with store.read(scores_path, "gains") as trained:
        about = _with_logs(trained["gains"][-1], clips, shirt_files), clips.actions, clips.mask
        track = store.settings_of(trained)["track"]
        chosen, boxes = predict(*about, track), voted_boxes(*about, clips.boxes, track)
        attention, signs = trained["attention"][-1], evidence(*about, clips.boxes, chosen.given)
        sure = confidence(signs, trained["calibration"][()])
    times_s = clips.array("times_s")
    rows = clips.table.loc[clips.table.index.repeat(times_s.shape[1])].reset_index(drop=True)
    rows = rows.rename(columns={"time_s": "event_s"}).assign(time_s=times_s.ravel().round(4))
    rows[CORNERS] = boxes.reshape(-1, 4).astype(float).round(1)
    measures = {
        "score": chosen.given_score,
        "attention": attention,
        "iou": np.where(truth.visible, iou(boxes, truth.boxes), np.nan),
        "confidence": np.where(chosen.given >= 0, sure[:, None], np.nan),
    }
    return rows.assign(**{name: v.ravel().astype(float).round(3) for name, v in measures.items()})


def _with_logs(
    log_odds: np.ndarray, clips: StoredClips, shirt_files: Sequence[str | Path]
) -> np.ndarray:
    shirts, games = load_shirts(shirt_files), defaultdict[str, Kits](Kits)
    logged = [
        (row, shirts[row.clip], clip_scores(log_odds[n], clips.actions[n], clips.mask[n]))
        for n, row in enumerate(clips.table.itertuples())
        if shirts and row.clip in shirts
    ]
    for row, readings, scores in logged:
        games[row.game].note(row.team, readings, scores)
    for row, readings, scores in logged:
        terms = games[row.game].terms(row.team, row.number, readings, scores)
        log_odds[row.Index] += terms[:, None]
    return log_odds


def load_study(
    feature_files: Sequence[str | Path], truth_files: Sequence[str | Path]
) -> tuple[StoredClips, Truth]:
    clips = StoredClips(feature_files)
    return clips, Truth.read(truth_files, clips)
