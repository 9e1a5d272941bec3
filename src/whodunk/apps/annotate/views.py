"""What the page is told."""

from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from whodunk.apps.annotate.clips import Clip
from whodunk.apps.annotate.order import most_useful_first, progress_by_class
from whodunk.apps.annotate.review import Review
from whodunk.apps.annotate.session import PREPARE
from whodunk.core.actions import in_order
from whodunk.core.boxes import CORNERS
from whodunk.core.provenance import digest
from whodunk.io.sheets.box_tracks import SAME_MOMENT_S
from whodunk.project.config import Config
from whodunk.project.sports import BUILT_IN_ACTIONS, SPORTS

WORDS = {"basketball": {"actor": "shooter", "event": "shot"}}  # where a sport has its own


def overview(review: Review, config: Config) -> dict[str, Any]:
    boxed, done = set[Clip](), set[Clip]()
    for labels in review.labels.values():
        boxed.update(compress(labels.clips, np.isfinite(labels.boxes[..., 0]).sum(1)))
        done.update(compress(labels.clips, (~labels.annotated).sum(1) == 0))
    listed = [
        _summary(review, clip) | {"boxed": clip in boxed, "done": clip in done, "place": place}
        for place, clip in enumerate(review.shots)
    ]
    scores = review.footage.results.scores
    clips = pd.DataFrame(listed, columns=["name", "action", "split", "boxed", "done", "dropped"])
    clips = clips.assign(score=[scores.get(clip, np.nan) for clip in review.shots])
    kept, wanted = clips[~clips.dropped], max(config.protocol.levels)
    order = [*most_useful_first(kept, wanted).index, *clips.index[clips.dropped]]
    actions = {*SPORTS[config.sport or "generic"].actions, *clips.action} - {""}
    return {
        "queue": [listed[place] for place in order],
        "progress": progress_by_class(kept[kept.action != ""], wanted),
        "actions": in_order(actions, BUILT_IN_ACTIONS),
        "videos": [{"key": digest(name), "name": name} for name in review.videos],
        # A test box must not lean on the model that it scores. Found shots are only reviewed.
        "blind": not config.find_shots,
        "words": WORDS.get(config.sport or "", {}),
    }


def clip_view(review: Review, clip: Clip) -> dict[str, Any]:
    guess = review.footage.results.guesses.get(clip)
    return {name: getattr(clip, name) for name in ("event_s", "size", "version")} | {
        "times_s": clip.times_s.tolist(),
        "candidates": [_listed(frame) for frame in clip.candidates()],
        "guess": None if guess is None else _listed(guess[CORNERS].to_numpy()),
        "note": "" if clip.detections_path else f"For candidates: {PREPARE}",
        **state(review, clip),
    }


def state(review: Review, clip: Clip) -> dict[str, Any]:
    """What a change can alter. `revision` lets a request say which state the user saw."""
    labels, count = review.labels.get(clip.video), len(clip.times_s)
    rows_s, noted_s, marks = np.zeros(0), [], list[Any]([None] * count)
    if labels and clip in labels.releases:
        shown, marks = labels.shown(clip), labels.marks(clip)
        rows_s = shown.time_s.to_numpy()
        noted_s = [r.frame_s for r in shown.itertuples() if review.boxes.has_own_cells(r.Index)]
    view = _summary(review, clip) | {
        "marks": marks,
        # Not merely between two rows.
        "given": (np.abs(rows_s - clip.times_s[:, None]) <= SAME_MOMENT_S).any(1).tolist(),
        "noted": np.isin(clip.times_s, noted_s).tolist(),  # with cells in the user's columns
    }
    return view | {"revision": digest(repr([view | {"box_confidence": 0}, sorted(rows_s)]))}


def _summary(review: Review, clip: Clip) -> dict[str, Any]:
    shot, video = review.shots[clip], review.videos[clip.video]
    # A row that replaced a logged play has its player and text only from the last run.
    details = {**(clip.event if clip.event.get("text") else {}), **shot.details}
    texts = ("action", "player", "team", "number", "period", "clock", "text")
    return {name: _text(details.get(name)) for name in texts} | {
        "name": clip.name,
        "game": video.game,
        "split": video.split,
        "video": clip.video,
        "release_s": shot.time_s,
        "dropped": shot.dropped,
        "made": _number(details.get("made")),
        "confidence": _number(shot.details.get("confidence")),
        "box_confidence": _number(review.footage.results.confidences.get(clip)),
    }


def _text(value: Any) -> str:
    """A period may have been read as a number."""
    return "" if pd.isna(value) else f"{value:g}" if isinstance(value, float) else str(value)


def _number(value: Any) -> float | None:
    return None if pd.isna(value) else float(value)


def _listed(boxes: np.ndarray) -> list[list[float] | None]:
    return [None if np.isnan(box).any() else box.round(1).tolist() for box in boxes]
