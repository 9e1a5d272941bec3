"""The rows of the actor at each event."""

import logging
from collections.abc import Iterable, Iterator, Sized
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from whodunk.basketball.identity.reader import load_identity_reader
from whodunk.basketball.sport import BASKETBALL
from whodunk.core.actions import action_key
from whodunk.core.boxes import CORNERS
from whodunk.core.progress import progress
from whodunk.errors import UserError
from whodunk.grounding.clips import sample_clip, window
from whodunk.grounding.detect import CONTEXT_S
from whodunk.grounding.framefile import ClipFrames
from whodunk.grounding.shirts import Kits
from whodunk.io.video.read import Video
from whodunk.io.video.recent import RecentVideo
from whodunk.locate.events import Request
from whodunk.project.config import Config
from whodunk.project.sports import SPORTS
from whodunk.vision.tracks import Tracks

if TYPE_CHECKING:
    from whodunk.grounding.locator import Locator

COLUMNS = [
    "time_s",
    *CORNERS,
    "action",
    "score",
    "event_s",
    "play_id",
    "player",
    "doubt",
    "confidence",
]
# The settings that a model can take other values of. Its backbone and crops stay its own.
CHANGEABLE: dict[str, Any] = {"clips": True, "detect": True, "features": {"int8"}}
log = logging.getLogger(__name__)


def chosen_model(model: str | Path | None, config: Config) -> str | Path:
    assert BASKETBALL.model
    return model or config.model or BASKETBALL.model


def load_locator(model: str | Path, config: Config) -> "Locator":
    from whodunk.grounding.locator import Locator

    cues = {name: cue for sport in SPORTS.values() for name, cue in sport.cues.items()}
    return Locator(model, cues, config.model_dump(include=CHANGEABLE, exclude_unset=True))


def knows_shots(locator: "Locator") -> bool:
    """Whether all its actions are basketball shots, which the shot finder can find."""
    return set(map(action_key, locator.classes)) <= set(map(action_key, BASKETBALL.actions))


def told_action(locator: "Locator", action: str) -> str | None:
    """The model is told an action only if that is one of its classes."""
    return action if action_key(action) in map(action_key, locator.classes) else None


def locate_events(
    locator: "Locator", footage: RecentVideo, events: Iterable[Request]
) -> Iterator[pd.DataFrame]:
    """An event in a damaged stretch is left out with a warning, unless no event can be read."""
    fault, located, kits = None, False, Kits()
    for event in (
        progress(events, len(events), "events located") if isinstance(events, Sized) else events
    ):
        try:
            start_s, length_s = window(footage, event.time_s, locator.clips, event.speed)
            margin_s = max(CONTEXT_S) / event.speed + 0.1  # it is sampled, and then watched
            footage.hold(start_s - margin_s, start_s + length_s + margin_s)
            clip = sample_clip(footage, event.time_s, locator.clips, event.speed)
        except UserError as error:
            log.warning("The event at %g s has no rows: %s", event.time_s, fault := error)
        else:
            located = True
            yield _rows(locator, footage, event, clip, kits)
    if fault and not located:
        raise fault
    if not located:
        yield pd.DataFrame(columns=COLUMNS)


def _rows(
    locator: "Locator", footage: Video, event: Request, clip: ClipFrames, kits: Kits
) -> pd.DataFrame:
    told = None if event.doubt else told_action(locator, event.action)

    def weigh(tracks: Tracks, scores: np.ndarray) -> np.ndarray:
        readings = load_identity_reader()(tracks, range(len(tracks)), event.time_s, footage)
        kits.note(event.team, readings, scores)
        return kits.terms(event.team, event.number, readings, scores)

    seen = locator.watch(footage, clip)
    boxes = locator(clip, seen, event.time_s, told, weigh if event.play_id else None).rows
    if (event.action or event.doubt) and not told:
        boxes["action"] = "" if event.doubt else event.action
    frames = len(set(clip.times_s))
    if len(boxes) < frames:
        message = "No player was found in %d of the %d frames at %g s, so they have no rows."
        log.warning(message, frames - len(boxes), frames, event.time_s)
    about = {"play_id": event.play_id, "player": event.player, "doubt": event.doubt}
    return boxes.assign(event_s=event.time_s, **about).reindex(columns=COLUMNS)
