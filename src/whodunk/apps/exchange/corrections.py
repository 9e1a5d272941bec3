"""The boxes that boxes.csv gives an event, which win over the model's."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from whodunk.core.boxes import CORNERS, iou
from whodunk.errors import raise_together
from whodunk.grounding.clip_settings import ClipSettings
from whodunk.grounding.labels import actor_boxes
from whodunk.grounding.merging import SAME_SHOT_S
from whodunk.grounding.predict import SAME_PERSON_IOU
from whodunk.io.sheets import Sheets
from whodunk.io.sheets.box_tracks import interpolate, timed_boxes, tracks

MOMENTS = 31  # of a clip at which a box is sought: enough to meet one that was drawn in one frame
AT_RELEASE_S = np.linspace(-0.2, 0.2, 9)


def drawn_boxes(
    sheets: Sheets, events: pd.DataFrame, clips: ClipSettings
) -> dict[int, pd.DataFrame]:
    """The rows of boxes.csv that belong to each kept event, by its index."""
    problems: list[str] = []
    games = sheets.boxes.game[sheets.boxes.game.isin(events.game)].unique()
    timed = [pair for game in games for pair in timed_boxes(sheets, game, problems)]
    raise_together(problems)
    return {
        index: track
        for video, rows in timed
        for index, track in _by_event(rows, events[events.video == video], clips)
    }


def _by_event(
    rows: pd.DataFrame, events: pd.DataFrame, clips: ClipSettings
) -> Iterator[tuple[int, pd.DataFrame]]:
    """As in training, a dropped shot keeps its boxes from its neighbours."""
    kept_s = events.time_s[events.status == "kept"].to_numpy()
    apart = (np.abs(events.time_s.to_numpy()[:, None] - kept_s) >= SAME_SHOT_S).all(1)
    events = events[events.time_s.notna() & (apart | (events.status == "kept"))]
    events_s, speeds = events.time_s.to_numpy(), events.speed.to_numpy()
    offsets_s = np.linspace(-clips.before_s, clips.after_s, MOMENTS)
    times_s = events_s[:, None] + offsets_s / speeds[:, None]
    boxes, annotated = actor_boxes(rows, events_s, times_s)
    whole = list(tracks(rows))
    for place in np.flatnonzero(annotated.any(1)):
        known_s, known = times_s[place, annotated[place]], boxes[place, annotated[place]]
        near = (t for t in whole if t.time_s.min() - 1 < known_s[0] < t.time_s.max() + 1)
        track = max(near, key=lambda track: _agreement(track, known_s, known))
        if events.time_s.between(track.time_s.min(), track.time_s.max()).sum() > 1:
            # It may change actors between its events, so only this clip's part is sure.
            part = pd.DataFrame(known, columns=CORNERS)
            track = part.assign(time_s=known_s, visible=part.x1.notna())
        yield events.index[place], track[["time_s", *CORNERS, "visible"]]


def _agreement(track: pd.DataFrame, times_s: np.ndarray, boxes: np.ndarray) -> float:
    own, annotated = interpolate(track, times_s)
    return float((annotated & np.isclose(own, boxes, equal_nan=True).all(1)).sum())


def without_misread(seen: pd.DataFrame, sheets: Sheets, game: str) -> pd.DataFrame:
    """The shot finder's rows, less any kit and number that it read from the wrong person."""
    seen = seen.copy()
    for video, rows in timed_boxes(sheets, game, []):
        if not (own := seen[seen.video == video]).empty:
            events_s = own.time_s.to_numpy()
            boxes = actor_boxes(rows, events_s, events_s[:, None] + AT_RELEASE_S)[0]
            is_same = (iou(boxes, own[CORNERS].to_numpy()[:, None]) > SAME_PERSON_IOU).any(1)
            is_drawn = ~np.isnan(boxes).all((1, 2))
            seen.loc[own.index[is_drawn & ~is_same], ["team", "number"]] = ""
    return seen


def corrected(frames: pd.DataFrame, drawn: pd.DataFrame) -> pd.DataFrame:
    """A clip's rows of predictions.csv. Where the model took another person, its boxes all go."""
    guessed, times_s = frames[CORNERS].to_numpy(), frames.time_s.to_numpy()
    boxes, annotated = interpolate(drawn, times_s)
    shown = drawn[drawn.visible & drawn.time_s.between(times_s[0] - 0.1, times_s[-1] + 0.1)]
    nearest = np.abs(times_s - shown.time_s.to_numpy()[:, None]).argmin(1)
    overlaps = iou(guessed[nearest], shown[CORNERS].to_numpy())
    if len(overlaps) and overlaps.mean() > SAME_PERSON_IOU:
        boxes = np.where(annotated[:, None], boxes, guessed)
    columns = dict(zip(CORNERS, boxes.round(1).T, strict=True))
    return frames.assign(**columns, confidence=np.where(np.isnan(boxes[:, 0]), np.nan, 1.0))
